// The box that tells of one space: what is there, and what it borders.
class Details {
  // `goTo` is told the space that the reader asks for next, or null.
  constructor(parent, {view, game, muted}, goTo) {
    Object.assign(this, {view, game, muted, goTo, root: element("div", parent, "details")});
    Object.assign(this.root, {hidden: true, ariaLive: "polite"});
  }

  // One that is off the board.
  ofCounter(counter, situation) {
    this.ofSpace(null, situation);
    this.#heading(counter.name);
    this.#facts([["Off the board", "true"], ...counter.facts]);
  }

  ofSpace(at, situation) {
    const {view, root: details} = this;
    if (details.contains(document.activeElement)) view.viewport.frame.focus({preventScroll: true});
    this.situation = situation;
    details.replaceChildren();
    details.hidden = true;
    if (at === null) return;
    this.#heading(view.names[at]);
    const facts = this.game.layers.map(layer => [layer.name, layer.at[at]]);
    for (const stack of this.game.stacks)
      facts.push(
        ...stack.at
          .filter(([on, source]) => on === at && !isBlank(stack, read(source, situation)))
          .map(([, source, keys]) => [`${stack.name} ${keys.join(" ")}`, source]),
      );
    this.#facts(facts);
    for (const counter of this.game.counters)
      if (placeOf(counter, situation, view) === at) this.#facts(counter.facts, counter.name);
    const count = view.touching[at].size,
      near = element("div", details, "near");
    element("h4", near, "", `${count || "No"} neighbour${count === 1 ? "" : "s"}`);
    for (const other of [...view.touching[at]].sort((a, b) => view.names[a].localeCompare(view.names[b]))) {
      const notes = this.game.sides
        .filter(layer => !this.muted.has(layer))
        .flatMap(layer =>
          layer.at
            .filter(([a, b]) => (a === at && b === other) || (a === other && b === at))
            .map(([, , source]) => read(source, situation))
            .filter(value => !isBlank(layer, value))
            .map(value => (value === "true" ? layer.name : `${layer.name} ${value}`)),
        );
      if (!view.exits[at].includes(other)) notes.push("only from there");
      if (!view.exits[other].includes(at)) notes.push("no way back");
      const made = button(near, "", view.names[other], () => this.goTo(other));
      if (notes.length) element("small", made, "", ` ${[...new Set(notes)].join(", ")}`);
    }
    const tile = view.tiles[at].getBoundingClientRect(),
      stage = details.parentNode.getBoundingClientRect();
    details.classList.toggle("right", tile.left < stage.left + stage.width / 2);
  }

  #heading(name) {
    this.root.hidden = false;
    button(this.root, "close", "×", () => this.goTo(null), "Close");
    element("h3", this.root, "", name);
  }

  #facts(facts, name = "") {
    const told = facts
      .map(([what, source]) => [what, read(source, this.situation)])
      .filter(([, value]) => value !== null && value !== "false");
    const line = element("p", this.root);
    if (name) element("b", line, "", `${name} `);
    line.append(told.map(([what, value]) => (value === "true" ? what : `${what} ${value}`)).join(" · "));
  }
}
