// The names of a map's spaces, and the numbers of moves. They keep their size at any zoom, so they have to find room.
const NAME_SIZE = 11; // pixels
const CHAIN = 4; // names that may move to make room for one
const FEW_WAITING = 40; // with more, the map is too small for that to help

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

  remove(box) {
    for (const square of this.#under(box))
      this.#squares.set(
        square,
        this.#squares.get(square).filter(other => other !== box),
      );
  }

  meeting(box) {
    const near = [...this.#under(box)].flatMap(square => this.#squares.get(square) ?? []);
    return [...new Set(near.filter(other => meets(box, other)))];
  }
}

// The ways to set a name on one, two or three rows, each as narrow as can be, and the usual way first.
function formsOf(name) {
  const words = name.split(/(?<=[ _-])/),
    cuts = counting(Math.min(words.length, 8)).slice(1),
    formed = (...at) => {
      const rows = [0, ...at].map((from, n) => words.slice(from, at[n]).join(""));
      return {rows, width: 0.92 * Math.max(...rows.map(row => widthOf(row.trim()))), height: 1.05 * rows.length};
    },
    narrowest = forms => forms.sort((a, b) => a.width - b.width).slice(0, 1);
  const two = narrowest(cuts.map(cut => formed(cut))),
    three = narrowest(cuts.flatMap(first => cuts.slice(first).map(second => formed(first, second))));
  return name.length > 11 ? [...two, ...three, formed()] : [formed(), ...two];
}

class Labels {
  wanted = [];

  constructor(view) {
    this.view = view;
    this.all = view.names.map((name, at) => {
      const text = shape("text", view.layers.names, {class: "name", "data-space": name}, name),
        [x, y] = view.points[at],
        r = view.radius;
      if (view.isRound) return {at, text, forms: formsOf(name)};
      const corner = view.form === "hex" ? [x, y - 0.7 * r] : [x - r + 3, y - r + 8];
      text.setAttribute("transform", `translate(${corner})`);
      return {at, text};
    });
  }

  // The boxes that a name could take: under its space, or else where it can be taken for no other's. The first is
  // there even if it covers a space.
  #spots(label) {
    const {points, radius: r, viewport} = this.view,
      {scale, left, top, width, height} = viewport,
      size = NAME_SIZE / scale,
      [x, y] = points[label.at];
    const every = label.forms.flatMap(form => {
      const [w, h] = [(form.width * size) / 2, (form.height * size) / 2],
        [across, down] = [1.3 * r + w, 1.1 * r + h];
      // Each with the gap that other spaces have to leave, across and down.
      const ways = [
        ...[0, 1, -1, 2, -2].map(thirds => [(thirds * w) / 3, down, 0, 0]),
        ...[0, 1, -1].map(halves => [(halves * w) / 2, -down, 0, 0.5]),
        ...[0, 1, -1].flatMap(halves => [1, -1].map(side => [side * across, (halves * h) / 2, 0.8, 0.1])),
      ];
      return ways.map(([dx, dy, gapX, gapY], rank) => {
        const room = [x + dx, y + dy, w + gapX * size, h + gapY * size];
        return Object.assign([x + dx, y + dy, w, h], {label, form, room, rank: rank < 5 ? 0 : 1});
      });
    });
    const isInside = ([x, y, w, h]) => x - w > left && x + w < left + width && y - h > top && y + h < top + height;
    const isClear = spot => isInside(spot) && this.spaces.meeting(spot.room).every(({at}) => at === label.at);
    return {usual: every[0], every: every.sort((a, b) => a.rank - b.rank), isClear};
  }

  // Ejection chains: a name with no room takes that of one other, which then looks for room in the same way.
  #settle(label, depth, moved = new Set()) {
    const {names} = this,
      take = spot => names.add((spot.label.spot = spot)),
      drop = spot => (names.remove(spot), (spot.label.spot = null));
    moved.add(label);
    for (const most of depth ? [0, 1] : [0])
      for (const spot of label.every) {
        if (!(spot.isClear ??= label.isClear(spot))) continue;
        const [other, another] = names.meeting(spot);
        if (!other) return (take(spot), true);
        if (!most || another || moved.has(other.label)) continue;
        drop(other);
        take(spot);
        if (this.#settle(other.label, depth - 1, moved)) return true;
        drop(spot);
        take(other);
      }
    return false;
  }

  // A name with no room waits for a zoom.
  place() {
    const {view} = this,
      {scale, svg, hint} = view.viewport,
      r = 0.85 * view.radius;
    if (!view.isRound) return svg.classList.toggle("small", scale < 0.5);
    [this.names, this.spaces] = [0, 1].map(() => new Taken((4 * NAME_SIZE) / scale));
    view.points.forEach((point, at) => this.spaces.add(Object.assign([...point, r, r], {at})));
    for (const label of this.all) {
      const {usual, isClear} = Object.assign(label, {spot: null}, this.#spots(label));
      if (isClear(usual) && !this.names.meeting(usual).length) this.names.add((label.spot = usual));
    }
    let waiting = this.all.filter(label => !label.spot && !this.#settle(label, 0));
    if (waiting.length <= FEW_WAITING) waiting = waiting.filter(label => !this.#settle(label, CHAIN));
    if (waiting.length) hint.textContent ||= `Zoom in for ${waiting.length} more name${waiting[1] ? "s" : ""}`;
    this.insist(this.wanted);
  }

  // The names of these spaces are shown, even if others have to give way.
  insist(wanted) {
    this.wanted = wanted;
    if (!this.names) return;
    const spotOf = label => label.spot ?? label.every.find(spot => spot.isClear) ?? label.usual;
    const forced = wanted.filter(at => !this.all[at].spot).map(at => spotOf(this.all[at]));
    for (const label of this.all) {
      const {text} = label,
        spot = spotOf(label),
        {rows} = spot.form;
      text.style.display =
        wanted.includes(label.at) || (label.spot && !forced.some(box => meets(box, spot))) ? "" : "none";
      text.setAttribute("transform", `translate(${spot[0]} ${spot[1]})`);
      if (text.children.length === rows.length) continue;
      text.replaceChildren();
      rows.forEach((row, n) => shape("tspan", text, {x: 0, y: `${1.05 * (n - (rows.length - 1) / 2)}em`}, row));
    }
  }

  // A number, at the first of some points that has room.
  badge(number, spots) {
    const {layers, viewport} = this.view,
      half = 7 / viewport.scale,
      others = [...layers.numbers.children].map(each => each.box);
    const boxes = spots.map(spot => [...spot, half, half]),
      free = boxes.filter(box => !others.some(other => meets(box, other)));
    const isTaken = box => this.names?.meeting(box).length || this.spaces?.meeting(box).length;
    const box = free.find(each => !isTaken(each)) ?? free[0] ?? boxes[0];
    const badge = Object.assign(shape("g", layers.numbers, {transform: `translate(${box[0]} ${box[1]})`}), {box});
    shape("circle", badge);
    shape("text", badge, {}, number);
  }
}
