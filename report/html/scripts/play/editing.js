// Sets up a position: click a space, a counter or a card, and say what is so.
class Editor {
  hidden = new Set(); // the cells that are secret from whoever is setting up

  // `changed()` draws the table again.
  constructor(match, game, changed) {
    Object.assign(this, {
      match,
      game,
      changed,
      machine: match.machine,
      thing: null,
      isCopying: false,
      opened: new Set(),
    });
  }

  get #cells() {
    return this.match.first.laidOut;
  }

  // Of a choice and the state that starts as its copy, only the one that the board follows is offered.
  get #offered() {
    const {machine, match} = this,
      isSet = ({first}) => match.given.has(first),
      replaced = new Set(machine.states.filter(isSet).map(each => each.copies));
    return machine.plain
      .filter(({variable}) => !replaced.has(variable.name) && (!variable.copies || isSet(variable)))
      .filter(({at, variable}) => variable.role === "choice" || !this.hidden.has(at));
  }

  #about(name) {
    return this.#offered.filter(({key}) => key.includes(name));
  }

  #set(pairs) {
    for (const [at, code] of pairs) this.match.set(at, code);
    this.match.restart();
    this.changed();
  }

  pick(thing) {
    const {thing: held, machine} = this,
      space = thing.kind === "space" ? thing.name : thing.space;
    if (held?.kind === "counter" && space && thing.name !== held.name) {
      const place = this.#placeOf(held),
        code = place?.variable.domain.find(space);
      if (place && place.variable.domain.position(code) < place.variable.domain.size) {
        this.thing = null;
        return this.#set([[place.at, code]]);
      }
    }
    if (this.isCopying && space) {
      const twin = ({variable, key}) =>
        machine.named.get(
          cellName(
            variable.name,
            key.map(part => (part === held.name ? space : part)),
          ),
        );
      return this.#set(
        this.#about(held.name).flatMap(cell => (twin(cell) ? [[twin(cell).at, this.#cells[cell.at]]] : [])),
      );
    }
    this.thing = held?.name === thing.name && held.pile === thing.pile ? null : thing;
    this.isCopying = false;
    this.changed();
  }

  #placeOf(counter) {
    const cell = this.machine.named.get(this.game.counters.find(each => each.name === counter.name).at?.[0]);
    return (
      cell && (this.#offered.includes(cell) ? cell : this.machine.named.get(cellName(cell.variable.copies, cell.key)))
    );
  }

  #field(parent, cell, text) {
    const {domain} = cell.variable,
      label = element("label", parent, "field"),
      code = this.#cells[cell.at];
    element("span", label, "", text);
    const isFlag = domain.names?.join() === "false,true",
      isTyped = !domain.codes && domain.size > 12,
      input = element(isFlag || isTyped ? "input" : "select", label);
    input.dataset.field = cell.name;
    if (isFlag) Object.assign(input, {type: "checkbox", checked: Boolean(code)});
    else if (isTyped)
      Object.assign(input, {
        type: "number",
        min: domain.low,
        max: domain.code(domain.size - 1),
        value: code,
        required: true,
      });
    else {
      for (const at of counting(domain.size)) element("option", input, "", domain.nameAt(at));
      input.selectedIndex = domain.position(code);
    }
    input.onchange = () => {
      if (!input.reportValidity()) return;
      this.match.set(
        cell.at,
        isFlag ? Number(input.checked) : isTyped ? Number(input.value) : domain.code(input.selectedIndex),
      );
      this.match.restart();
      this.changed(true);
    };
  }

  // Brings the fields up to date in place, so that the keyboard stays where it is.
  refresh(parent) {
    for (const input of parent.querySelectorAll("[data-field]")) {
      const {at, variable} = this.machine.named.get(input.dataset.field),
        code = this.#cells[at];
      if (input.type === "checkbox") input.checked = Boolean(code);
      else if (input.type === "number") input.value = code;
      else input.selectedIndex = variable.domain.position(code);
    }
  }

  #card(parent, {name, pile}) {
    const {machine} = this,
      from = machine.piles.find(each => each.name === pile),
      left = machine.cardsIn(from, this.#cells);
    left.splice(left.lastIndexOf(name), 1);
    const ways = machine.piles.flatMap(to => {
      const filled = machine.holding(to, [...(to === from ? left : machine.cardsIn(to, this.#cells)), name]),
        move = () => ((this.thing = null), this.#set([...machine.holding(from, left), ...filled]));
      if (!filled || (to === from && !to.variable.pile.ordered)) return [];
      return [[`${to.variable.pile.ordered ? "On top of" : "To"} ${to.name}`, move]];
    });
    optionList(parent, `Move ${name}`, ways);
  }

  draw(parent) {
    const {thing, machine, game} = this;
    if (thing) {
      const box = element("div", parent, "subject");
      element("h3", box, "", thing.name);
      if (thing.kind === "card") this.#card(box, thing);
      else if (thing.kind === "cell") this.#field(box, machine.named.get(thing.name), "value");
      else {
        const own =
          thing.kind === "counter"
            ? this.#offered.filter(({key}) => `${key}` === `${thing.key}`)
            : this.#about(thing.name);
        if (thing.kind === "counter") element("p", box, "faint", "Click a space to put it there.");
        for (const cell of own.slice(0, 60))
          this.#field(
            box,
            cell,
            thing.kind === "counter"
              ? cell.variable.name
              : cellName(
                  cell.variable.name,
                  cell.key.filter(part => part !== thing.name),
                ),
          );
        if (thing.kind === "space" && own.length) {
          const copy = () => ((this.isCopying = !this.isCopying), this.changed());
          button(box, "copy", this.isCopying ? "Stop copying" : "Copy to each space that I click", copy).ariaPressed =
            this.isCopying;
        } else if (!own.length) element("p", box, "faint", "Nothing is set for it. Click a counter to move that.");
      }
    }
    const offered = grouped(this.#offered, cell => cell.variable);
    for (const [variable, cells] of offered) if (!variable.keys.length) this.#field(parent, cells[0], variable.name);
    for (const [variable, cells] of [...offered].filter(([each]) => each.keys.length)) {
      const fold = element("details", parent, "more");
      element("summary", fold, "", variable.name);
      const fill = () =>
        fold.children.length === 1 && cells.forEach(cell => this.#field(fold, cell, cell.key.join(", ")));
      fold.ontoggle = () => (fold.open ? (this.opened.add(variable), fill()) : this.opened.delete(variable));
      if ((fold.open = this.opened.has(variable))) fill();
    }
    if (machine.variables.some(each => each.role === "dice"))
      button(parent, "", "Roll the set-up's dice again", () => (this.match.rollDice(), this.#set([])));
  }
}
