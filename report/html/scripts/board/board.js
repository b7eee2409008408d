// One game on the page: its map, if it has one, and all that lies on it and beside it.
//
// A situation is a Map from a cell to its value, both as they are written: "at[Tank]" to "0302", "fought[Tank]" to "true".
// A pile's value is its cards from the bottom up, or a number of cards that lie face down. A cell left out is not drawn.
// A move is {action, pick: [[name, value]], by}, where `by` is the side that makes it, or null.
const FEW_SPACES = 20; // that need no search, and no zoom while they fit

class Board {
  // Is told of each click, tap or Enter: {kind: "space", name}, {kind: "counter", name, key, space} or
  // {kind: "card", name, pile}. Unless it returns true, the board goes on to tell of that space.
  onPick = () => false;

  // `game` is one of the page's `games`, and `map` its entry in `maps`.
  constructor(parent, game, map) {
    for (const each of [...game.layers, ...game.beside])
      if (each.members && each.blank && hasColour(each.blank)) each.blank = null;
    Object.assign(this, {game, situation: new Map(), chosen: null, colours: coloursOf(game)});
    this.root = element("div", parent, map ? "game" : "game bare");
    const tools = element("div", this.root, "tools"),
      above = element("div", tools, "chips");
    this.stage = element("div", this.root, "stage");
    const legend = element("div", this.root, "legend");
    this.tray = new Tray(above, element("div", this.root, "tray"), game, this.colours, thing =>
      thing ? this.#pick(thing) : this.show(this.situation),
    );
    if (!map) return;
    const isWater = at =>
      game.layers.some(
        layer =>
          layer.fixed &&
          isTerrain(layer) &&
          !isBlank(layer, layer.at[at]) &&
          terrainOf(wordOf(layer, layer.at[at])) === TERRAINS[0],
      );
    this.view = new MapView(this.stage, map, isWater);
    this.painter = new Painter(this.view, game, this.colours);
    this.details = new Details(this.stage, this.painter, at => (at === null ? this.choose(null) : this.#goTo(at)));
    this.legend = new Legend(legend, this.painter);
    this.#tools(tools);
    this.#listen(this.view.viewport.frame);
    this.view.viewport.resize();
  }

  // Shows a situation, and takes away the moves and marks of the last one.
  show(situation) {
    const {view} = this;
    this.situation = situation;
    this.drawn = new Map();
    const isOff = counter => read(counter.at, situation) !== null && placeOf(counter, situation, view) === null;
    this.tray.show(situation, this.game.counters.filter(isOff));
    if (!view) return;
    for (const name of ["rings", "trail", "arrows", "numbers"]) view.layers[name].replaceChildren();
    this.marked = [];
    this.painter.paint(situation);
    if (!this.wasShown) {
      const places = this.game.counters.map(each => placeOf(each, situation, view)).filter(at => at !== null);
      view.viewport.reveal(places.map(at => view.points[at]));
    }
    this.wasShown = true;
    this.choose(this.chosen);
    this.legend.explain(this.drawn);
  }

  // Draws a move over the situation that is shown. An earlier move is drawn more faintly, and pans nothing.
  drawMove(move, before, after, {number = null, isEarlier = false} = {}) {
    const {view} = this;
    if (!isEarlier) this.#showChanges(before, after);
    if (!view) return;
    const {arrows, spaces} = traced(this.painter, move, before, after),
      r = view.radius;
    let spots =
      spaces.length <= 2
        ? spaces.map(at =>
            view.points[at].map((each, axis) => each + r * (view.isRound ? [-0.9, 0.9] : [0.62, -0.5])[axis]),
          )
        : [];
    for (const {from, to, isAttack} of arrows) {
      const look = isAttack ? "attack" : "move",
        weight = (view.isRound ? Math.min(0.36, 5 / r) : 0.14) * (isEarlier ? 0.7 : 1);
      const gaps = view.isRound ? [1, 1.15] : isAttack ? [0.55, 0.45] : [0, isEarlier ? 0.15 : 0.6];
      const drawn = arrow(view.layers[isEarlier ? "trail" : "arrows"], view.way(from, to), look, r, gaps, weight);
      Object.assign(drawn.group.dataset, {from: view.names[from], to: view.names[to]});
      this.drawn.set(look, {look});
      spots = view.isRound ? drawn.spots : [];
    }
    if (number !== null && spots.length && (view.isRound || !this.game.counters.length)) {
      view.labels.badge(number, spots);
      this.drawn.set("order of moves", {text: "1", isRound: true, fill: HUES.get("black")});
    }
    if (isEarlier) return this.legend.explain(this.drawn);
    this.mark(
      spaces.map(at => view.names[at]),
      "this move",
    );
    view.viewport.reveal([...arrows.map(({from}) => from), ...spaces].map(at => view.points[at]));
  }

  // Rings some spaces. `meaning` goes into the legend.
  mark(names, meaning, look = "marked") {
    const {view} = this,
      spaces = names.map(name => view?.numbers.get(name)).filter(at => at !== undefined);
    if (!spaces.length) return;
    const rings = spaces.map(at => view.ring(at, look));
    if (look === "open") view.layers.rings.prepend(...rings); // under those of the last move
    this.marked.push(...spaces);
    this.drawn.set(meaning, {look});
    view.viewport.reveal(spaces.map(at => view.points[at]));
    this.choose(this.chosen);
    this.legend.explain(this.drawn);
  }

  // Lights up a space, by its number, and lists what is there and what it borders. With null, none.
  choose(at) {
    const {view} = this;
    view.light((this.chosen = at));
    view.labels.insist([...(at === null ? [] : [at, ...view.touching[at]]), ...this.marked.slice(0, 12)]);
    this.details.ofSpace(at, this.situation);
  }

  #goTo(at) {
    this.view.viewport.reveal([this.view.points[at]]);
    this.choose(at);
  }

  #pick(thing) {
    if (this.onPick(thing) || thing.kind === "card") return;
    const at = this.view.numbers.get(thing.kind === "space" ? thing.name : thing.space) ?? null;
    this.choose(at === this.chosen ? null : at);
    if (at === null)
      this.details.ofCounter(
        this.game.counters.find(each => each.name === thing.name),
        this.situation,
      );
    this.stage.scrollIntoView({block: "nearest"}); // or on a phone, the details would cover the space
  }

  #showChanges(before, after) {
    for (const each of this.root.querySelectorAll(".chip, td[data-cell], button[data-card]")) {
      const {cell, pile, card} = each.dataset,
        copies = cards => (Array.isArray(cards) ? cards.filter(one => one === card).length : 0);
      each.classList.toggle(
        "changed",
        pile ? copies(after.get(pile)) > copies(before.get(pile)) : before.get(cell) !== after.get(cell),
      );
    }
  }

  #tools(tools) {
    const {view, painter} = this,
      {viewport} = view;
    const search = element("input", tools),
      list = element("datalist", tools),
      found = element("span", tools, "faint");
    Object.assign(search, {
      type: "search",
      placeholder: "Find a space",
      ariaLabel: "Find a space or a counter",
      autocomplete: "off",
      hidden: view.names.length < FEW_SPACES,
    });
    search.setAttribute("list", (list.id = `names-${document.querySelectorAll("datalist").length}`));
    const names = [...view.names, ...this.game.counters.map(each => each.name)];
    for (const name of names) element("option", list).value = name;
    const plain = text => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();
    search.oninput = () => {
      const wanted = plain(search.value),
        matches = wanted ? names.filter(name => plain(name).includes(wanted)) : [];
      const name =
        matches.find(each => plain(each) === wanted) ??
        matches.find(each => plain(each).startsWith(wanted)) ??
        matches[0];
      const counter = view.numbers.has(name) ? null : this.game.counters.find(each => each.name === name);
      const at = counter ? placeOf(counter, this.situation, view) : (view.numbers.get(name) ?? null);
      found.textContent = !wanted || at !== null ? "" : counter ? `${name} is off the board` : "No such name";
      if (at !== null && viewport.scale < viewport.least) viewport.zoom(viewport.least);
      this.choose(at);
      if (at === null) return;
      viewport.centre(...view.points[at]);
      if (view.tiles[at].getBoundingClientRect().bottom > 0.6 * innerHeight) search.scrollIntoView();
    };
    search.onkeydown = event => {
      if (event.key === "Enter") viewport.frame.focus();
    };
    const select = element("select", element("label", tools, "", "Colour by ")),
      options = [...new Set([painter.colouring, ...painter.colourings])];
    fillSelect(
      select,
      options.map(layer => layer?.name ?? "nothing"),
    );
    select.autocomplete = "off";
    tools.append(this.tray.above);
    select.onchange = () => {
      painter.colouring = options[select.selectedIndex];
      painter.paint(this.situation);
      this.legend.explain(this.drawn);
    };
    const zoom = element("span", tools, view.names.length < FEW_SPACES ? "zoom few" : "zoom");
    button(zoom, "", "−", () => viewport.zoom(viewport.scale / 1.4), "Zoom out");
    button(zoom, "", "+", () => viewport.zoom(viewport.scale * 1.4), "Zoom in");
    button(zoom, "", "Fit", () => viewport.zoom(0), "Fit the whole board");
    addEventListener("beforeprint", () => viewport.zoom(0));
  }

  #listen(frame) {
    const {view} = this;
    Object.assign(frame, {
      tabIndex: 0,
      role: "application",
      ariaLabel: "The board. Arrow keys go from space to space, and plus and minus zoom.",
    });
    frame.onclick = event => {
      const name =
        event.target.closest("[data-space]")?.dataset.space ?? view.names[view.nearest(event.clientX, event.clientY)];
      const counter = this.game.counters.find(
        each => each.name === event.target.closest("[data-counter]")?.dataset.counter,
      );
      if (name === undefined) this.choose(null);
      else
        this.#pick(
          counter ? {kind: "counter", name: counter.name, key: counter.key, space: name} : {kind: "space", name},
        );
    };
    frame.onkeydown = event => {
      const {key} = event,
        {viewport} = view;
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      if (KEYS.has(key))
        this.#goTo(this.chosen === null ? (this.marked[0] ?? 0) : view.towards(this.chosen, KEYS.get(key)));
      else if (key === "Enter" && this.chosen !== null) this.onPick({kind: "space", name: view.names[this.chosen]});
      else if ("+=-".includes(key)) viewport.zoom(viewport.scale * (key === "-" ? 1 / 1.4 : 1.4));
      else return;
      event.preventDefault();
    };
    this.root.onkeydown = event => {
      if (event.key === "Escape") this.choose(null);
    };
  }
}
