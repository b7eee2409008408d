// The parts of a board that never change: its spaces, their names and their borders. A space is its number here.

class MapView {
  constructor(parent, {shape: form, radius, roomy, spaces, exits, lines, walls}, isWater) {
    Object.assign(this, {form, radius, exits, roomy, isRound: form === "round"});
    this.names = spaces.map(([name]) => name);
    this.points = spaces.map(([, x, y]) => [x, y]);
    this.numbers = new Map(this.names.map((name, at) => [name, at]));
    this.touching = exits.map(near => new Set(near));
    exits.forEach((near, at) => near.forEach(other => this.touching[other].add(at)));
    this.routes = new Map(lines.map(([a, b, via]) => [`${a} ${b}`, via]));
    // The layout is in pixels, with room for each name. Many names need all of that room.
    const isWordy = this.isRound && spaces.length > 30 && this.names.some(name => name.length > 4);
    const least = this.isRound ? Math.max((roomy ? 24 : 8) / radius, isWordy ? 0.95 : 0) : roomy ? 0.85 : 0.62;
    const margins = this.isRound ? [Math.max(radius + 6, 46 / least), radius + 30 / least] : [radius + 8, radius + 8];
    const [[left, right], [top, bottom]] = margins.map((margin, axis) => {
      const sorted = this.points.map(point => point[axis]).sort((a, b) => a - b);
      return [sorted[0] - margin, sorted.at(-1) + margin];
    });
    const tallest = isWordy ? 800 : 280;
    const limits = {least, most: Math.max(least, this.isRound ? 1.2 : 1.4), tallest, onZoom: () => this.labels.place()};
    this.viewport = new Viewport(parent, [left, top, right - left, bottom - top], limits);
    this.viewport.svg.classList.add(form);
    this.viewport.svg.style.setProperty("--r", `${radius}px`);
    const order = this.isRound
      ? ["lines", "sides", "lights", "spaces"]
      : ["spaces", "signs", "lines", "sides", "lights"];
    this.layers = Object.fromEntries(
      [...order, "rings", "trail", "pieces", "arrows", "names", "numbers"].map(name => [
        name,
        shape("g", this.viewport.svg, {class: name}),
      ]),
    );
    this.outlines = this.names.map((_, at) => this.#outline(this.isRound && isWater(at)));
    this.tiles = this.names.map((name, at) => this.ring(at, "space", this.layers.spaces));
    this.tiles.forEach((tile, at) => shape("title", tile, {}, this.names[at]));
    this.labels = new Labels(this);
    for (const [a, b, via] of lines) this.#border(a, b, via, isWater(a) || isWater(b));
    for (const [a, b] of walls) shape("polyline", this.layers.lines, {class: "wall", points: this.side(a, b)});
    exits.forEach((near, a) =>
      near.forEach(b => {
        if (!exits[b].includes(a)) this.#oneWay(a, b);
      }),
    );
  }

  #outline(isWater) {
    const r = this.radius,
      h = (r * Math.sqrt(3)) / 2,
      c = 0.4 * r,
      s = 1.1 * r;
    if (this.form === "hex") return `M${r} 0L${r / 2} ${h}H${-r / 2}L${-r} 0L${-r / 2} ${-h}H${r / 2}z`;
    if (this.form === "square") return `M${-r} ${-r}H${r}V${r}H${-r}z`;
    if (!isWater) return `M${r} 0A${r} ${r} 0 0 0 ${-r} 0A${r} ${r} 0 0 0 ${r} 0z`;
    const corner = (x, y) => `a${c} ${c} 0 0 1 ${x * c} ${y * c}`;
    return `M${-s / 2} ${-s / 2 - c}h${s}${corner(1, 1)}v${s}${corner(-1, 1)}h${-s}${corner(-1, -1)}v${-s}${corner(1, -1)}z`;
  }

  // The outline of a space.
  ring(at, look, parent = this.layers.rings) {
    const isInset = !this.isRound && parent === this.layers.rings; // so that neighbours' rings hide no part of it
    return shape("path", parent, {
      class: look,
      d: this.outlines[at],
      transform: `translate(${this.points[at]}) scale(${isInset ? 0.96 : 1})`,
      "data-space": this.names[at],
    });
  }

  // The points from one space to another: along their border's line, or else straight, or bowed if that is a long way.
  way(a, b) {
    const via = this.routes.get(a < b ? `${a} ${b}` : `${b} ${a}`),
      [[x, y], [toX, toY]] = [this.points[a], this.points[b]];
    if (via) return [[x, y], ...(a < b ? via : [...via].reverse()), [toX, toY]];
    if (via === undefined && this.touching[a].has(b))
      return [
        [x, y],
        [toX, toY],
      ];
    return Array.from({length: 25}, (_, n) => {
      const t = n / 24,
        bow = Math.min(0.4, (6 * this.radius) / Math.hypot(toX - x, toY - y)) * t * (1 - t) * (toX < x ? -1 : 1);
      return [x + t * (toX - x) + bow * (toY - y), y + t * (toY - y) - bow * (toX - x)];
    });
  }

  // The edge that two tiles share.
  side(a, b) {
    const [[x, y], [toX, toY]] = [this.points[a], this.points[b]],
      isCorner = this.form === "square" && x !== toX && y !== toY;
    const half = (this.radius * (this.form === "hex" ? 0.5 : isCorner ? 0.2 : 1)) / Math.hypot(toX - x, toY - y);
    return [1, -1].map(sign => [(x + toX) / 2 + sign * half * (toY - y), (y + toY) / 2 - sign * half * (toX - x)]);
  }

  // With no clear way, a border is a stub at each end, which joins nothing that it should not.
  #border(a, b, via, isWet) {
    if (via && !this.isRound) return; // a leap along a track, which has its arrow
    if (via)
      return shape("polyline", this.layers.lines, {class: isWet ? "border wet" : "border", points: this.way(a, b)});
    this.hasStubs = true;
    for (const [from, to] of [
      [a, b],
      [b, a],
    ]) {
      const [[x, y], [toX, toY]] = [this.points[from], this.points[to]],
        part = this.radius / Math.hypot(toX - x, toY - y);
      const points = (this.isRound ? [1, this.roomy ? 1.6 : 2.1] : [0.4, 0.85]).map(n => [
        x + n * part * (toX - x),
        y + n * part * (toY - y),
      ]);
      shape("polyline", this.layers.lines, {class: "stub", points});
    }
  }

  #oneWay(a, b) {
    this.hasOneWay = true;
    if (this.routes.get(a < b ? `${a} ${b}` : `${b} ${a}`) !== null)
      arrow(this.layers.lines, this.way(a, b), "one-way", this.radius, this.isRound ? [1, 1.1] : [0.3, 0.3], 0.1);
  }

  // Lights up a space, its borders and its neighbours; or with null, nothing.
  light(at) {
    this.layers.lights.replaceChildren();
    const near = at === null ? new Set() : this.touching[at];
    this.viewport.svg.classList.toggle("lit", at !== null);
    this.tiles.forEach((tile, n) => {
      for (const part of [tile, this.labels.all[n].text]) {
        part.classList.toggle("chosen", n === at);
        part.classList.toggle("near", near.has(n));
      }
    });
    for (const other of near) {
      const via = this.routes.get(at < other ? `${at} ${other}` : `${other} ${at}`);
      if (via !== undefined)
        shape("polyline", this.layers.lights, {class: via ? "border" : "border far", points: this.way(at, other)});
      if (!this.isRound) this.ring(other, "near", this.layers.lights);
    }
    if (at !== null && !this.isRound) this.ring(at, "chosen", this.layers.lights);
  }

  // The nearest space that lies roughly that way.
  towards(at, [across, down]) {
    const [x, y] = this.points[at];
    let best = at,
      least = Infinity;
    this.points.forEach(([toX, toY], other) => {
      const on = (toX - x) * across + (toY - y) * down,
        off = Math.abs((toX - x) * down + (toY - y) * across);
      if (on > 0 && on + 1.5 * off < least) [best, least] = [other, on + 1.5 * off];
    });
    return best;
  }

  nearest(clientX, clientY) {
    const {x, y} = new DOMPoint(clientX, clientY).matrixTransform(this.viewport.svg.getScreenCTM().inverse());
    const far = this.points.map(point => Math.hypot(point[0] - x, point[1] - y)),
      least = far.reduce((a, b) => Math.min(a, b));
    return least < Math.max(this.radius, 22 / this.viewport.scale) ? far.indexOf(least) : null;
  }
}

// An arrow along some points. `gaps` at its two ends and its `weight` are in units of `size`. Gives some points on it, middle first.
function arrow(parent, points, look, size, gaps, weight) {
  const lengths = [0];
  points.slice(1).forEach(([x, y], n) => lengths.push(lengths[n] + Math.hypot(x - points[n][0], y - points[n][1])));
  const pointAt = length => {
    const n = Math.max(
        1,
        lengths.findIndex(each => each >= length),
      ),
      t = (length - lengths[n - 1]) / (lengths[n] - lengths[n - 1]);
    return points[n].map((to, axis) => points[n - 1][axis] + t * (to - points[n - 1][axis]));
  };
  const start = gaps[0] * size,
    end = lengths.at(-1) - gaps[1] * size,
    head = Math.min((0.2 + 2 * weight) * size, 0.6 * (end - start));
  const [tip, base] = [pointAt(end), pointAt(end - head)],
    wing = [0.62 * (tip[1] - base[1]), 0.62 * (base[0] - tip[0])];
  const shaft = [pointAt(start), ...points.filter((_, n) => lengths[n] > start && lengths[n] < end - head), base];
  const group = shape("g", parent, {class: `arrow ${look}`});
  for (const [part, extra] of [
    ["casing", 0.08],
    ["ink", 0],
  ]) {
    shape("polyline", group, {class: part, points: shaft, "stroke-width": (weight + extra) * size});
    shape("polygon", group, {
      class: part,
      points: [tip, ...[1, -1].map(sign => base.map((at, axis) => at + sign * wing[axis]))],
      "stroke-width": extra * size,
    });
  }
  return {
    group,
    spots: [0.5, 0.6, 0.4, 0.7, 0.3, 0.8, 0.2, 0.9, 0.1].map(part => pointAt(start + part * (end - head - start))),
  };
}
