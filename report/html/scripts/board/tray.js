// What lies beside the board: single values, counters out of play, piles of cards, and the rest of the state.
const FEW_CARDS = 12; // of an ordered pile, from the top

// One that is secret is null.
const plainly = ({kind}, value) => (value === null ? "?" : kind === "truth" ? (value === "true" ? "yes" : "no") : value);

class Tray {
  constructor(above, below, game, colours, pick) {
    Object.assign(this, {
      above,
      below,
      game,
      colours,
      pick,
      opened: new Set(),
      faces: new Map(game.faces.map(([set, cards]) => [set, new Map(cards)])),
    });
  }

  show(situation, offBoard) {
    const focused = this.below.contains(document.activeElement) && document.activeElement.dataset;
    this.situation = situation;
    for (const part of [this.above, this.below]) part.replaceChildren();
    const beside = this.game.beside.filter(each =>
      each.rows.some(([, sources]) => sources.some(source => read(source, situation) !== null)),
    );
    for (const each of beside.filter(({rows}) => rows[0][0] === ""))
      this.#chip(this.above, each.name, each, each.rows[0][1][0]);
    if (offBoard.length) this.#counters(offBoard);
    for (const pile of this.game.piles) if (situation.has(pile.cell)) this.#pile(pile, situation.get(pile.cell));
    for (const each of beside.filter(({rows}) => rows[0][0] !== "")) this.#chart(each);
    if (focused)
      [...this.below.querySelectorAll("button")]
        .find(each => each.dataset.pile === focused.pile && each.dataset.card === focused.card)
        ?.focus();
  }

  #group(title, note = "") {
    const group = element("div", this.below, "group"),
      heading = element("h4", group, "", title);
    if (note) element("span", heading, "", note);
    return group;
  }

  #tint(made, each, value) {
    if (each.kind !== "member" || !this.colours.has(value)) return;
    Object.assign(made.style, {backgroundColor: this.colours.of(value), color: inkOn(this.colours.of(value))});
  }

  #chip(parent, label, each, source) {
    const value = read(source, this.situation),
      isTurn = each.isTurn && !isBlank(each, value),
      chip = element("span", parent, isTurn ? "chip whose" : "chip", isTurn ? "" : `${label} `);
    chip.dataset.cell = source[0];
    this.#tint(element("b", chip, "", isTurn ? `${value}'s turn` : plainly(each, value)), each, value);
  }

  #counters(counters) {
    const row = element("div", this.#group("Off the board"), "row");
    for (const counter of counters) {
      const made = button(
        row,
        "spare",
        "",
        () => this.pick({kind: "counter", name: counter.name, key: counter.key, space: null}),
        counter.name,
      );
      drawCounter(
        shape("g", shape("svg", made, {viewBox: "-24 -24 49 49"})),
        counterFace(counter, this.situation, this.colours),
      );
    }
  }

  // A number stands for that many cards, face down.
  #pile({cell, ordered, cards: set}, held) {
    const size = Array.isArray(held) ? held.length : held;
    const group = this.#group(
        cell,
        `${size || "no"} card${size === 1 ? "" : "s"}${ordered && size > 1 ? ", top first" : ""}`,
      ),
      row = element("div", group, "row");
    group.dataset.cell = cell;
    if (!size || !Array.isArray(held)) return element("span", row, size ? "playing-card back" : "playing-card none");
    const runs = ordered ? [...held].reverse().map(card => [card, [card]]) : [...grouped(held, card => card)];
    const most = this.opened.has(cell) || runs.length <= FEW_CARDS + 1 ? runs.length : FEW_CARDS;
    for (const [name, copies] of runs.slice(0, most)) {
      const card = button(row, `playing-card${copies.length > 1 ? " several" : ""}`, "", () =>
        this.pick({kind: "card", name, pile: cell}),
      );
      const faces = this.faces.get(set),
        facts = faces?.get(name) ?? [];
      Object.assign(card.dataset, {card: name, pile: cell});
      const hue = facts.map(([, value]) => value).find(value => this.colours.has(value));
      const colour = hue
        ? this.colours.of(hue)
        : (hueOf(name) ?? SPARE[[...(faces?.keys() ?? [name])].indexOf(name) % SPARE.length]);
      element("b", card, "", name).style.background = mixed(colour, 0.5);
      for (const [table, value] of facts) element("span", card, "", value === "true" ? table : `${table} ${value}`);
      if (copies.length > 1) element("i", card, "", `×${copies.length}`);
    }
    if (most < runs.length)
      button(row, "more", `${runs.length - most} more`, () => {
        this.opened.add(cell);
        this.pick(null);
      });
  }

  #chart(each) {
    const valueOf = source => read(source, this.situation),
      group = this.#group(each.name);
    if (!each.columns) {
      const row = element("div", group, "chips"),
        told = each.rows.filter(([, [source]]) => each.rows.length <= 12 || each.blank === null || valueOf(source) !== each.blank);
      for (const [label, [source]] of told) this.#chip(row, label, each, source);
      if (told.length < each.rows.length)
        element("span", row, "faint", `${plainly(each, each.blank)} for ${told.length ? "the rest" : "all"}`);
      return;
    }
    // Colours or sides in rows and columns of numbers are a board, though the rulebook does not call them one.
    const isBoard = each.members && [...each.columns, each.rows[0][0]].every(key => /^(\d+|[A-Z])$/.test(key));
    const table = element("table", element("div", group, "scroll"), isBoard ? "grid discs" : "grid"),
      head = element("tr", element("thead", table));
    for (const name of each.rows[0][0] === null ? each.columns : ["", ...each.columns]) element("th", head, "", name);
    const body = element("tbody", table);
    for (const [label, sources] of each.rows) {
      const row = element("tr", body);
      if (label !== null) element("th", row, "", label).scope = "row";
      for (const [column, source] of sources.entries()) {
        const value = valueOf(source),
          isPlain = value !== null && value === each.blank,
          box = element("td", row, isPlain ? "default" : "", isPlain ? "·" : plainly(each, value));
        box.dataset.cell = source[0];
        if (isBoard) box.dataset.column = each.columns[column];
        this.#tint(box, each, value);
      }
    }
  }
}
