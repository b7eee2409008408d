// One game on the page: its map, if it has one, and all that lies on it and beside it.
//
// A situation is a Map from a cell to its value, both as they are written: "at[Tank]" to "0302", "fought[Tank]" to "true".
// A pile's value is its cards from the bottom up, or a number of cards that lie face down. A cell left out is not drawn.
// A move is {action, pick: [[name, value]], by}, where `by` is the side that makes it, or null.
const KEYS = new Map([["ArrowLeft", [-1, 0]], ["ArrowRight", [1, 0]], ["ArrowUp", [0, -1]], ["ArrowDown", [0, 1]]]);

class Board {
  // Is told of each click, tap or Enter: {kind: "space", name}, {kind: "counter", name, key, space} or
  // {kind: "card", name, pile}. Unless it returns true, the board goes on to tell of that space.
  onPick = () => false;

  // `game` is one of the page's `games`, and `map` its entry in `maps`.
  constructor(parent, game, map) {
    for (const each of [...game.layers, ...game.beside]) if (each.members && each.blank && hasColour(each.blank)) each.blank = null;
    Object.assign(this, {game, situation: new Map(), chosen: null, colours: coloursOf(game)});
    this.root = element("div", parent, map ? "game" : "game bare");
    const tools = element("div", this.root, "tools"), above = element("div", this.root, "chips");
    this.stage = element("div", this.root, "stage");
    this.legend = element("div", this.root, "legend");
    this.tray = new Tray(above, element("div", this.root, "tray"), game, this.colours, thing => thing ? this.#pick(thing) : this.show(this.situation));
    this.details = element("div", this.stage, "details");
    Object.assign(this.details, {hidden: true, ariaLive: "polite"});
    if (!map) return;
    const isWater = at => game.layers.some(layer => layer.fixed && isTerrain(layer) && !isBlank(layer, layer.at[at]) && terrainOf(wordOf(layer, layer.at[at])) === TERRAINS[0]);
    this.view = new MapView(this.stage, map, {isWater, hasCounters: game.counters.some(each => each.key.length) || game.stacks.length > 0});
    this.stage.append(this.details);
    this.painter = new Painter(this.view, game, this.colours);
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
    view.badges = [];
    this.marked = [];
    this.painter.paint(situation);
    this.choose(this.chosen);
    this.#explain();
  }

  // Draws a move over the situation that is shown. An earlier move is drawn more faintly, and pans nothing.
  drawMove(move, before, after, {number = null, isEarlier = false} = {}) {
    const {view} = this;
    if (!isEarlier) this.#showChanges(before, after);
    if (!view) return;
    const {arrows, spaces} = traced(this.painter, move, before, after), r = view.radius;
    let spots = spaces.length <= 2 ? spaces.map(at => view.points[at].map((each, axis) => each + r * (view.isRound ? [-1, 1] : [.62, -.5])[axis])) : [];
    for (const {from, to, isAttack} of arrows) {
      const look = isAttack ? "attack" : "move", weight = (view.isRound ? Math.min(.36, 5 / r) : .14) * (isEarlier ? .7 : 1);
      const gaps = view.isRound ? [1, 1.15] : isAttack ? [.55, .45] : [0, isEarlier ? .15 : .6];
      const drawn = arrow(view.layers[isEarlier ? "trail" : "arrows"], view.way(from, to), look, r, gaps, weight);
      Object.assign(drawn.group.dataset, {from: view.names[from], to: view.names[to]});
      this.drawn.set(look, {look});
      spots = drawn.spots;
    }
    if (number !== null && spots.length && (view.isRound || !this.game.counters.length)) {
      view.badge(number, spots);
      this.drawn.set("order of moves", {text: "1", isRound: true, fill: HUES.get("black")});
    }
    if (isEarlier) return this.#explain();
    this.mark(spaces.map(at => view.names[at]), "this move");
    view.viewport.reveal([...arrows.map(({from}) => from), ...spaces].map(at => view.points[at]));
  }

  // Rings some spaces. `meaning` goes into the legend.
  mark(names, meaning) {
    const {view} = this, spaces = names.map(name => view?.numbers.get(name)).filter(at => at !== undefined);
    if (!spaces.length) return;
    for (const at of spaces) view.ring(at, "marked");
    this.marked.push(...spaces);
    this.drawn.set(meaning, {look: "marked"});
    view.viewport.reveal(spaces.map(at => view.points[at]));
    this.choose(this.chosen);
    this.#explain();
  }

  // Lights up a space, by its number, and lists what is there and what it borders. With null, none.
  choose(at) {
    const {view, details, situation} = this, hadFocus = details.contains(document.activeElement);
    view.light(this.chosen = at);
    view.first = [...(at === null ? [] : [at, ...view.touching[at]]), ...this.marked.slice(0, 12)];
    view.placeNames();
    if (hadFocus) view.viewport.frame.focus({preventScroll: true});
    details.replaceChildren();
    details.hidden = at === null;
    if (at === null) return;
    this.#heading(view.names[at]);
    const facts = this.game.layers.map(layer => [layer.name, layer.at[at]]);
    for (const stack of this.game.stacks) facts.push(...stack.at.filter(([on, source]) => on === at && !isBlank(stack, read(source, situation))).map(([, source, keys]) => [`${stack.name} ${keys.join(" ")}`, source]));
    this.#facts(facts);
    for (const counter of this.game.counters) if (placeOf(counter, situation, view) === at) this.#facts(counter.facts, counter.name);
    const count = view.touching[at].size, near = element("div", details, "near");
    element("h4", near, "", `${count || "No"} neighbour${count === 1 ? "" : "s"}`);
    for (const other of [...view.touching[at]].sort((a, b) => view.names[a].localeCompare(view.names[b]))) {
      const notes = this.game.sides.flatMap(layer => layer.at.filter(([a, b]) => (a === at && b === other) || (a === other && b === at))
        .map(([, , source]) => read(source, situation)).filter(value => !isBlank(layer, value)).map(value => value === "true" ? layer.name : `${layer.name} ${value}`));
      if (!view.exits[at].includes(other)) notes.push("only from there");
      if (!view.exits[other].includes(at)) notes.push("no way back");
      const made = button(near, "", view.names[other], () => this.#goTo(other));
      if (notes.length) element("small", made, "", ` ${[...new Set(notes)].join(", ")}`);
    }
    const tile = view.tiles[at].getBoundingClientRect(), stage = this.stage.getBoundingClientRect();
    details.classList.toggle("right", tile.left < stage.left + stage.width / 2);
  }

  #heading(name) {
    button(this.details, "close", "×", () => this.choose(null), "Close");
    element("h3", this.details, "", name);
  }

  #facts(facts, name = "") {
    const told = facts.map(([what, source]) => [what, read(source, this.situation)]).filter(([, value]) => value !== null && value !== "false");
    const line = element("p", this.details);
    if (name) element("b", line, "", `${name} `);
    line.append(told.map(([what, value]) => value === "true" ? what : `${what} ${value}`).join(" · "));
  }

  #goTo(at) {
    this.view.viewport.reveal([this.view.points[at]]);
    this.choose(at);
  }

  #pick(thing) {
    if (this.onPick(thing) || thing.kind === "card") return;
    const at = this.view.numbers.get(thing.kind === "space" ? thing.name : thing.space) ?? null;
    this.choose(at === this.chosen ? null : at);
    if (at !== null) return;
    const counter = this.game.counters.find(each => each.name === thing.name);
    this.details.hidden = false;
    this.#heading(thing.name);
    this.#facts([["Off the board:", counter.at], ...counter.facts]);
  }

  #showChanges(before, after) {
    for (const each of this.root.querySelectorAll(".chip, td[data-cell], button[data-card]")) {
      const {cell, pile, card} = each.dataset, copies = cards => Array.isArray(cards) ? cards.filter(one => one === card).length : 0;
      each.classList.toggle("changed", pile ? copies(after.get(pile)) > copies(before.get(pile)) : before.get(cell) !== after.get(cell));
    }
  }

  #explain() {
    const {view} = this, lines = new Map(this.drawn);
    if (view.hasStubs) lines.set("a long border: pick its space to see it", {look: "stub"});
    if (view.hasOneWay) lines.set("one way only", {look: "one-way"});
    if (view.layers.lines.querySelector(".wall")) lines.set("no border", {look: "wall"});
    const steps = this.game.counters.find(each => counterFace(each, this.situation, this.colours).pips), figured = this.game.counters.find(each => each.figures.length);
    const {painter} = this, optional = [...painter.markLayers, ...this.game.sides].filter(layer => layer.fixed || painter.legend.has(layer.name) || painter.muted.has(layer));
    const focused = this.legend.contains(document.activeElement) && document.activeElement.name;
    const plain = [...painter.legend.keys()].filter(name => !optional.some(layer => layer.name === name));
    this.legend.replaceChildren();
    for (const name of [...plain, "", ...optional.map(layer => layer.name)]) {
      const group = element("span", this.legend), layer = optional.find(each => each.name === name);
      const entries = name ? painter.legend.get(name) ?? new Map() : lines;
      if (layer) this.#switch(group, layer, focused === name);
      else if (name && !entries.has("")) element("b", group, "", name);
      for (const [value, look] of [...entries].sort((a, b) => a[1].rank - b[1].rank)) {
        const entry = element("span", group);
        drawSwatch(shape("svg", entry, {viewBox: "-12 -12 24 24"}), look);
        entry.append(value || (layer ? "" : name + (look.more ?? "")));
      }
      if (name !== "counters") continue;
      if (figured) element("span", group, "faint", `figures: ${figured.figures.map(([table]) => table).join("-")}`);
      if (steps) element("span", group, "faint", `dots: ${steps.present.name}`);
    }
  }

  #switch(parent, layer, hasFocus) {
    const {painter} = this, label = element("label", parent), box = element("input", label);
    Object.assign(box, {type: "checkbox", name: layer.name, checked: !painter.muted.has(layer), autocomplete: "off"});
    box.onchange = () => {
      box.checked ? painter.muted.delete(layer) : painter.muted.add(layer);
      painter.paint(this.situation);
      this.#explain();
    };
    label.append(layer.name);
    if (hasFocus) box.focus();
  }

  #tools(tools) {
    const {view, painter} = this, {viewport} = view;
    const search = element("input", tools), list = element("datalist", tools), found = element("span", tools, "faint");
    Object.assign(search, {type: "search", placeholder: "Find a space", ariaLabel: "Find a space or a counter", autocomplete: "off", hidden: view.names.length < 20});
    search.setAttribute("list", list.id = `names-${document.querySelectorAll("datalist").length}`);
    const names = [...view.names, ...this.game.counters.map(each => each.name)];
    for (const name of names) element("option", list).value = name;
    const plain = text => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();
    search.oninput = () => {
      const wanted = plain(search.value), matches = wanted ? names.filter(name => plain(name).includes(wanted)) : [];
      const name = matches.find(each => plain(each) === wanted) ?? matches.find(each => plain(each).startsWith(wanted)) ?? matches[0];
      const counter = view.numbers.has(name) ? null : this.game.counters.find(each => each.name === name);
      const at = counter ? placeOf(counter, this.situation, view) : view.numbers.get(name) ?? null;
      found.textContent = !wanted || at !== null ? "" : counter ? `${name} is off the board` : "No such name";
      if (at !== null && viewport.scale < viewport.least) viewport.zoom(viewport.least);
      at === null ? this.choose(null) : this.#goTo(at);
    };
    search.onkeydown = event => { if (event.key === "Enter") viewport.frame.focus(); };
    const select = element("select", element("label", tools, "", "Colour by ")), options = [...new Set([painter.colouring, ...painter.colourings])];
    fillSelect(select, options.map(layer => layer?.name ?? "nothing"));
    select.autocomplete = "off";
    select.onchange = () => { painter.colouring = options[select.selectedIndex]; painter.paint(this.situation); this.#explain(); };
    const zoom = element("span", tools, "zoom");
    button(zoom, "", "−", () => viewport.zoom(viewport.scale / 1.4), "Zoom out");
    button(zoom, "", "+", () => viewport.zoom(viewport.scale * 1.4), "Zoom in");
    button(zoom, "", "Fit", () => viewport.zoom(0), "Fit the whole board");
    addEventListener("beforeprint", () => viewport.zoom(0));
  }

  #listen(frame) {
    const {view} = this;
    Object.assign(frame, {tabIndex: 0, role: "application", ariaLabel: "The board. Arrow keys go from space to space, and plus and minus zoom."});
    frame.onclick = event => {
      const name = event.target.closest("[data-space]")?.dataset.space ?? view.names[view.nearest(event.clientX, event.clientY)];
      const counter = this.game.counters.find(each => each.name === event.target.closest("[data-counter]")?.dataset.counter);
      if (name === undefined) this.choose(null);
      else this.#pick(counter ? {kind: "counter", name: counter.name, key: counter.key, space: name} : {kind: "space", name});
    };
    frame.onkeydown = event => {
      const {key} = event, {viewport} = view;
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      if (KEYS.has(key)) this.#goTo(this.chosen === null ? this.marked[0] ?? 0 : view.towards(this.chosen, KEYS.get(key)));
      else if (key === "Enter" && this.chosen !== null) this.onPick({kind: "space", name: view.names[this.chosen]});
      else if ("+=-".includes(key)) viewport.zoom(viewport.scale * (key === "-" ? 1 / 1.4 : 1.4));
      else return;
      event.preventDefault();
    };
    this.root.onkeydown = event => { if (event.key === "Escape") this.choose(null); };
  }
}

// Sides are given their colours first, so that they get the clearest.
function coloursOf(game) {
  const colours = new Colours(), told = layer => layer.members?.filter(each => each !== layer.blank) ?? (layer.kind === "truth" ? [layer.name] : []);
  for (const {sides} of game.counters) colours.learn(sides);
  for (const stack of game.stacks) colours.learn([...new Set(stack.at.map(([, , keys]) => keys[0]))]);
  for (const layer of [...game.layers, ...game.sides]) colours.learn(told(layer), isTerrain(layer));
  for (const each of game.beside) if (each.members && (each.columns || each.members.some(hueOf))) colours.learn(told(each));
  return colours;
}

function drawSwatch(svg, {fill, stroke, sign, text, isRound, look}) {
  if (fill) shape("rect", svg, {class: "swatch", x: -10.5, y: -10.5, width: 21, height: 21, rx: isRound ? 11 : 4, fill});
  if (stroke) shape("polyline", svg, {points: "-10,0 10,0", stroke, "stroke-width": 5, class: "side"});
  if (sign) shape("path", svg, {d: sign, transform: "scale(.75)", fill: "#4a524d"});
  if (text) shape("text", svg, {"font-size": 14, fill: inkOn(fill)}, text);
  if (look === "marked") shape("circle", svg, {class: look, r: 9});
  else if (look === "stub" || look === "wall") shape("polyline", svg, {class: look, points: "-11,0 11,0"});
  else if (look) arrow(svg, [[-11, 0], [12, 0]], look, 20, [0, 0], .17);
}
