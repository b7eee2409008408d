// The names of a map's spaces, and the numbers of moves. They keep their size at any zoom, so they have to find room.
const NAME_SIZE = 11; // pixels

// A box is its middle, and half its width and height.
const meets = (a, b) => Math.abs(a[0] - b[0]) < a[2] + b[2] && Math.abs(a[1] - b[1]) < a[3] + b[3];

// A spatial hash of boxes.
class Taken {
  #squares = new Map();

  constructor(step) {
    this.step = step;
  }

  *#under([x, y, w, h]) {
    const {step} = this;
    for (let i = Math.floor((x - w) / step); i <= (x + w) / step; i++)
      for (let j = Math.floor((y - h) / step); j <= (y + h) / step; j++) yield `${i} ${j}`;
  }

  add(box) {
    for (const square of this.#under(box)) this.#squares.set(square, [...(this.#squares.get(square) ?? []), box]);
  }

  has(box, but = null) {
    return [...this.#under(box)].some(square =>
      this.#squares.get(square)?.some(other => other !== but && meets(box, other)),
    );
  }
}

class Labels {
  wanted = [];

  constructor(view) {
    this.view = view;
    this.all = view.names.map((name, at) => this.#made(name, at));
  }

  #made(name, at) {
    const {view} = this,
      words = name.split(/(?<=[ _-])/),
      halves = cut => [words.slice(0, cut).join(""), words.slice(cut).join("")];
    const widest = rows => Math.max(...rows.map(row => widthOf(row.trim())));
    const rows =
      view.isRound && name.length > 11
        ? words.map((_, cut) => (cut ? halves(cut) : [name])).sort((a, b) => widest(a) - widest(b))[0]
        : [name];
    const text = shape("text", view.layers.names, {class: "name", "data-space": name});
    rows.forEach((row, n) => shape("tspan", text, {x: 0, y: `${1.05 * (n - (rows.length - 1) / 2)}em`}, row));
    const [x, y] = view.points[at],
      r = view.radius;
    if (!view.isRound)
      text.setAttribute(
        "transform",
        view.form === "hex" ? `translate(${x} ${y - 0.7 * r})` : `translate(${x - r + 3} ${y - r + 8})`,
      );
    return {text, width: 0.92 * widest(rows), height: 1.05 * rows.length};
  }

  // Each name goes under its space, or else where it can be taken for no other's. One with no room waits for a zoom.
  place() {
    const {view} = this,
      {scale, svg, left, width} = view.viewport,
      size = NAME_SIZE / scale,
      r = view.radius;
    if (!view.isRound) return svg.classList.toggle("small", scale < 0.5);
    const [names, spaces] = [new Taken(4 * size), new Taken(4 * size)],
      discs = view.points.map(([x, y]) => [x, y, 0.85 * r, 0.85 * r]);
    for (const disc of discs) spaces.add(disc);
    this.all.forEach((label, at) => {
      const [x, y] = view.points[at],
        w = (label.width * size) / 2,
        h = (label.height * size) / 2,
        down = 1.1 * r + h,
        across = 1.3 * r + w;
      const spots = [
        [0, down, 0, 0],
        [w / 3, down, 0, 0],
        [-w / 3, down, 0, 0],
        [0, -down, 0, 0.8],
        [across, 0, 1.2, 0.2],
        [-across, 0, 1.2, 0.2],
      ];
      label.below = [x, y + down, w, h];
      label.spot = null;
      label.spots = spots
        .filter(
          ([dx, dy, moreX, moreY]) =>
            Math.abs(x + dx - left - width / 2) + w < width / 2 &&
            !spaces.has([x + dx, y + dy, w + moreX * size, h + moreY * size], discs[at]),
        )
        .map(([dx, dy]) => [x + dx, y + dy, w, h]);
    });
    for (const count of [1, Infinity])
      for (const label of this.all) {
        if (label.spot) continue;
        label.spot = label.spots.slice(0, count).find(spot => !names.has(spot));
        if (label.spot) names.add(label.spot);
      }
    const waiting = this.all.filter(label => !label.spot).length;
    if (waiting) view.viewport.hint.textContent ||= `Zoom in for ${waiting} more name${waiting > 1 ? "s" : ""}`;
    this.isTaken = box => names.has(box) || spaces.has(box);
    this.insist(this.wanted);
  }

  // The names of these spaces are shown, even if others have to give way.
  insist(wanted) {
    this.wanted = wanted;
    if (!this.isTaken) return;
    const forced = wanted
      .map(at => this.all[at])
      .filter(label => !label.spot)
      .map(label => label.spots[0] ?? label.below);
    this.all.forEach((label, at) => {
      const spot = label.spot ?? label.spots[0] ?? label.below;
      label.text.style.display =
        wanted.includes(at) || (label.spot && !forced.some(box => meets(box, spot))) ? "" : "none";
      label.text.setAttribute("transform", `translate(${spot[0]} ${spot[1]})`);
    });
  }

  // A number, at the first of some points that has room.
  badge(number, spots) {
    const {layers, viewport} = this.view,
      half = 7 / viewport.scale,
      others = [...layers.numbers.children].map(each => each.box);
    const boxes = spots.map(spot => [...spot, half, half]),
      free = boxes.filter(box => !others.some(other => meets(box, other)));
    const box = free.find(each => !this.isTaken?.(each)) ?? free[0] ?? boxes[0];
    const badge = Object.assign(shape("g", layers.numbers, {transform: `translate(${box[0]} ${box[1]})`}), {box});
    shape("circle", badge);
    shape("text", badge, {}, number);
  }
}
