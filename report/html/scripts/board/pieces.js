// What a situation puts on a map: colours, hexsides, marks and counters. What is drawn is noted for the legend.
const ALONG = /road|rail|track|route|path|bridge|link|line|ferry|canal/i; // these cross a hexside, and others lie on it
const WET = /river|stream|water|strait|lake|sea|canal/i;

// Where a counter stands, or null if it is off the board or out of play.
function placeOf(counter, situation, view) {
  const state = counter.present && situation.get(counter.present.cell);
  return state && !counter.present.values.includes(state)
    ? null
    : (view.numbers.get(read(counter.at, situation)) ?? null);
}

class Painter {
  constructor(view, game, colours) {
    Object.assign(this, {view, game, colours});
    this.unit = !view.isRound ? 38 : view.roomy ? 30 : 20; // a space's radius, in the measure of what stands on it
    const {layers} = game,
      live = layers.filter(each => !each.fixed),
      fixed = layers.filter(each => each.fixed);
    const isSorting = each => each.members && !isTerrain(each);
    this.terrain = fixed.filter(isTerrain);
    this.owner = live.find(isSorting) ?? live.find(each => each.kind === "truth");
    this.figure = [...live, ...fixed].find(each => each.kind === "number");
    const isDisc = each => !view.isRound && each === this.owner && !isTerrain(each);
    this.colourings = layers.filter(each => (each.members || each.kind !== "member") && !isDisc(each));
    // Where the numbers are all that there is to a grid, as with tiles that slide, each fills its space.
    this.isTiles = !view.isRound && !this.owner && this.figure?.fixed === false && !game.counters.length;
    this.colouring =
      (view.isRound ? (this.owner ?? fixed.find(isSorting)) : null) ??
      this.terrain[0] ??
      live.find(isTerrain) ??
      fixed.find(each => each.members) ??
      (this.isTiles ? this.figure : null);
    // Tables that would crowd out the play are drawn only once the reader asks for them.
    const borders = view.touching.reduce((sum, near) => sum + near.size, 0),
      isBusy = view.isRound && live.length > 0;
    const isCommon = layer => 3 * layer.at.filter(value => !isBlank(layer, value)).length > layer.at.length;
    this.muted = new Set([
      ...fixed.filter(layer => isBusy || isCommon(layer)),
      ...game.sides.filter(
        layer => layer.fixed && (isBusy || (layer.kind === "member" && 2 * layer.at.length > borders)),
      ),
    ]);
    this.letters = new Map();
  }

  paint(situation) {
    const {view} = this;
    Object.assign(this, {situation, legend: new Map()});
    for (const name of ["signs", "sides", "pieces"]) view.layers[name]?.replaceChildren();
    const standing = grouped(this.#pieces(), piece => piece.at),
      marks = this.markLayers.filter(layer => !this.muted.has(layer));
    this.most = this.colouring?.at.reduce((most, source) => Math.max(most, Math.abs(read(source, situation))), 1);
    view.names.forEach((name, at) => {
      let group;
      const on = () =>
        (group ??= shape("g", view.layers.pieces, {
          transform: `translate(${view.points[at]}) scale(${view.radius / this.unit})`,
          "data-space": name,
        }));
      this.#centre(at, on, this.#ground(at), standing.has(at));
      this.#marks(at, on, marks);
      (standing.get(at) ?? []).forEach((piece, n, all) => drawCounter(this.#spot(on(), n, all.length), piece));
    });
    for (const layer of this.game.sides) if (!this.muted.has(layer)) this.#sides(layer);
  }

  #note(layer, value, swatch) {
    const key = layer.kind === "member" ? value : "";
    if (!this.legend.has(layer.name)) this.legend.set(layer.name, new Map());
    this.legend.get(layer.name).set(key, {...swatch, rank: layer.members?.indexOf(value) ?? 0});
  }

  #colour(layer, value) {
    if (layer.kind === "number") return mixed("#e39a45", 0.15 + (0.85 * Math.abs(value)) / this.most);
    return this.colours.of(wordOf(layer, value));
  }

  #ground(at) {
    const {view} = this,
      valueOf = layer => read(layer.at[at], this.situation);
    const tells = layer => layer && !isBlank(layer, valueOf(layer)) && this.#colour(layer, valueOf(layer)) !== PAPER;
    const layer = [this.colouring, ...this.terrain].find(tells),
      value = layer && valueOf(layer);
    const fill = layer ? this.#colour(layer, value) : view.isRound ? "#fff" : PAPER;
    const sign = layer && !view.isRound && isTerrain(layer) ? terrainOf(wordOf(layer, value))?.sign : null;
    view.tiles[at].style.fill = fill;
    if (layer) this.#note(layer, value, {fill, sign});
    else if (this.colouring?.members && valueOf(this.colouring))
      this.#note(this.colouring, valueOf(this.colouring), {fill});
    if (sign)
      shape("path", view.layers.signs, {
        d: sign,
        fill: mixed(fill, 0.62, "#22301f"),
        transform: `translate(${view.points[at]}) translate(0 3) scale(1.5)`,
      });
    return fill;
  }

  // A disc for the owner of a tile, and a number in the middle.
  #centre(at, on, fill, isCovered) {
    const {owner, figure, view} = this,
      valueOf = layer => (layer ? read(layer.at[at], this.situation) : null);
    const hasDisc = !view.isRound && owner && owner !== this.colouring && !isBlank(owner, valueOf(owner));
    if (hasDisc) {
      fill = this.#colour(owner, valueOf(owner));
      shape("circle", on(), {class: "disc", r: isCovered ? 31 : 24, cy: isCovered ? 2 : 1, fill});
      this.#note(owner, valueOf(owner), {fill, isRound: true});
    }
    if (!figure || isBlank(figure, valueOf(figure))) return;
    const isImplied =
      !figure.fixed && owner?.members && !isBlank(owner, valueOf(owner)) && (hasDisc || owner === this.colouring);
    if (isImplied && valueOf(figure) === "1") return;
    const text = valueOf(figure),
      isAside = isCovered || !(view.isRound || hasDisc || this.isTiles);
    const spot = shape(
      "g",
      on(),
      isAside
        ? {
            transform:
              view.form === "hex"
                ? "translate(23 14) scale(.68)"
                : `translate(${view.isRound ? "25 20" : "24 24"}) scale(.75)`,
          }
        : {},
    );
    if (isAside) shape("circle", spot, {class: "badge", r: 15});
    shape(
      "text",
      spot,
      {class: "figure", fill: inkOn(isAside ? "" : fill), "font-size": (this.isTiles ? 1.4 : 1) * Math.min(22, 30 / widthOf(text))},
      text,
    );
    this.#note(figure, text, isImplied ? {text: "2", more: ", if over 1"} : {text: "1"});
  }

  // Those that have no other place.
  get markLayers() {
    const shown = [this.colouring, this.figure, this.view.isRound ? null : this.owner, ...this.terrain];
    return this.game.layers.filter(
      layer => !shown.includes(layer) && (layer.members || layer.kind !== "member" || !layer.fixed),
    );
  }

  // Its first letter that no other word has taken.
  #letter(word) {
    const letters = [...word.toUpperCase().replace(/\s/g, "")],
      taken = [...this.letters.values()];
    if (!this.letters.has(word)) this.letters.set(word, letters.find(each => !taken.includes(each)) ?? letters[0]);
    return this.letters.get(word);
  }

  #marks(at, on, layers) {
    const {isRound, form} = this.view,
      valueOf = layer => read(layer.at[at], this.situation);
    const pawns =
      isRound && !this.view.roomy
        ? this.game.counters.filter(each => placeOf(each, this.situation, this.view) === at)
        : [];
    const asLayer = ({name}) => ({name, kind: "truth", blank: "false", at: {[at]: "true"}});
    [...layers.filter(layer => !isBlank(layer, valueOf(layer))), ...pawns.map(asLayer)].forEach((layer, n) => {
      const value = valueOf(layer),
        word = wordOf(layer, value),
        sign = layer.kind === "number" ? null : terrainOf(word)?.sign;
      const fill =
        layer.kind === "member" && layer.members?.find(each => sign && terrainOf(each)?.sign === sign) !== word
          ? this.colours.of(word)
          : "#fff";
      const text = sign ? "" : this.#letter(word) + (layer.kind === "number" ? value : "");
      const angle =
          ((isRound ? [-45, -135, 0, 180, 45, 135][n % 6] : form === "hex" ? 180 - 45 * n : 135 + 45 * n) * Math.PI) /
          180,
        far = isRound ? this.unit + 5 : form === "hex" ? 27 : 32;
      const badge = shape("g", on(), {
        class: "mark",
        transform: `translate(${far * Math.cos(angle)} ${far * Math.sin(angle)}) scale(${isRound ? Math.max(1, Math.min(1.3, 14 / this.view.radius)) : 1})`,
      });
      shape("circle", badge, {class: "badge", r: 10, style: `fill: ${fill}`});
      if (sign) shape("path", badge, {d: sign, transform: "scale(.7)"});
      else shape("text", badge, {fill: inkOn(fill), "font-size": Math.min(13, 17 / widthOf(text))}, text);
      this.#note(layer, value, {
        fill,
        sign,
        text: layer.kind === "number" ? `${this.#letter(word)}1` : text,
        isRound: true,
      });
    });
  }

  *#pieces() {
    const {situation, view} = this;
    for (const counter of this.game.counters) {
      if (view.isRound && !view.roomy) continue; // they are marks
      const at = placeOf(counter, situation, view),
        piece = counterFace(counter, situation, this.colours);
      if (at === null) continue;
      if (piece.side && piece.side !== piece.name)
        this.#note({name: "counters", kind: "member"}, piece.side, {fill: piece.fill});
      yield {...piece, at, isRound: !counter.key.length};
    }
    for (const stack of this.game.stacks)
      for (const [at, source, keys] of stack.at) {
        const value = read(source, situation),
          fill = this.colours.of(keys[0]);
        if (isBlank(stack, value)) continue;
        const rows = [keys.slice(1).join(" "), stack.kind === "truth" ? "" : value].filter(Boolean);
        this.#note({name: stack.name, kind: "member"}, keys[0], {fill, isRound: true});
        yield {at, cell: source[0], fill, name: rows[0] ?? "", figures: rows[1] ?? "", isRound: true};
      }
  }

  // Counters share their space, in rows.
  #spot(parent, n, count) {
    const across = Math.ceil(Math.sqrt(count)),
      rows = Math.ceil(count / across),
      row = Math.floor(n / across);
    const size = count > 1 ? (this.view.isRound ? 1.45 : 1.2) / across : this.view.isRound ? this.unit / 33 : 1;
    const x = (n % across) - (Math.min(across, count - row * across) - 1) / 2;
    const y = (this.view.isRound ? 0 : 4) + 48 * size * (row - (rows - 1) / 2);
    return shape("g", parent, {transform: `translate(${48 * size * x} ${y}) scale(${size})`});
  }

  #sides(layer) {
    const {view} = this,
      held = layer.at
        .map(([a, b, source]) => ({a, b, value: read(source, this.situation)}))
        .filter(({value}) => !isBlank(layer, value));
    const once = [...grouped(held, ({a, b}) => `${Math.min(a, b)} ${Math.max(a, b)}`).values()].map(([first]) => first);
    const isFigure = layer.kind === "number" && once.some(({value}) => value !== "1"),
      r = view.radius;
    for (const {a, b, value} of once) {
      const word = wordOf(layer, value),
        isAlong = view.isRound || ALONG.test(word) || ALONG.test(layer.name);
      const points =
        isAlong || view.routes.has(`${Math.min(a, b)} ${Math.max(a, b)}`) ? view.way(a, b) : view.side(a, b);
      if (view.isRound && !view.routes.get(`${Math.min(a, b)} ${Math.max(a, b)}`)) continue; // a stub: see its space's list
      if (isFigure) {
        const [p, q] = [points[Math.floor((points.length - 1) / 2)], points[Math.ceil((points.length - 1) / 2)]];
        shape("text", view.layers.pieces, {class: "cost", x: (p[0] + q[0]) / 2, y: (p[1] + q[1]) / 2}, value);
        this.#note(layer, value, {text: "1"});
        continue;
      }
      const plain = !layer.fixed ? "#3d434b" : this.game.sides.indexOf(layer) % 2 || isAlong ? "#b98a56" : "#7d6650";
      const stroke = WET.test(word)
        ? "#5b9fd6"
        : layer.kind === "member"
          ? mixed(this.colours.of(word), layer.fixed && view.isRound ? 0.9 : 0.8, "#333")
          : plain;
      const width = view.isRound ? r * (layer.fixed ? 0.17 : 0.36) : isAlong ? 4 : 6;
      shape("polyline", view.layers.sides, {class: "side", points, stroke, "stroke-width": width});
      this.#note(layer, value, {stroke});
    }
  }
}

function counterFace(counter, situation, colours) {
  const side = read(counter.side, situation),
    steps = counter.present?.values.length > 1 && counter.present.values.length < 6 ? counter.present : null;
  const pips = steps && steps.values.map((_, n) => n <= steps.values.indexOf(situation.get(steps.cell)));
  const figures = counter.figures.map(([, value]) => value).join("-");
  return {
    name: counter.name,
    counter: counter.name,
    side,
    fill: side ? colours.of(side) : "#fdfdfb",
    figures,
    pips: /^\d/.test(steps?.values[0]) ? pips : null,
  };
}

// 44 across. A name that is too long for it is cut to its initials, or to its start.
function drawCounter(parent, {name, counter, cell, fill, figures, pips, isRound}) {
  parent.setAttribute("class", "counter");
  Object.assign(parent.dataset, counter ? {counter} : {cell});
  shape("title", parent, {}, counter ?? cell);
  const corner = isRound ? 22 : 5,
    words = name.split(/[ _-]+/).filter(Boolean);
  shape("rect", parent, {class: "shadow", x: -21, y: -20, width: 44, height: 44, rx: corner});
  shape("rect", parent, {class: "face", x: -22, y: -22, width: 44, height: 44, rx: corner, fill});
  const fits = text => widthOf(text) < 4.3,
    initials = words.map(word => (/^\d/.test(word) ? word : [...word][0])).join("");
  const short = fits(name) ? [name] : words.length > 1 && figures ? [initials] : words.length === 2 ? words : [name];
  const rows = [...short.map(text => (fits(text) ? text : `${[...text].slice(0, 5).join("")}.`)), figures].filter(
    Boolean,
  );
  rows.forEach((text, n) => {
    const size = Math.min(rows.length > 1 ? 12.5 : isRound ? 24 : 15, (isRound ? 36 : 40) / widthOf(text));
    shape(
      "text",
      parent,
      {y: 14 * (n - (rows.length - 1) / 2) - (pips ? 4 : 0), fill: inkOn(fill), "font-size": size},
      text,
    );
  });
  pips?.forEach((isLeft, n) =>
    shape("circle", parent, {
      cx: 7.5 * (n - (pips.length - 1) / 2),
      cy: 15.5,
      r: 2.4,
      fill: isLeft ? inkOn(fill) : "none",
      stroke: inkOn(fill),
    }),
  );
}
