// Says what everything on a map means. What can be left out has a switch.
class Legend {
  constructor(root, painter) {
    Object.assign(this, {root, painter});
  }

  // `drawn` has the looks of the arrows and rings, by their meanings.
  explain(drawn) {
    const {painter} = this,
      {view, game, situation, colours} = painter,
      lines = new Map((this.drawn = drawn));
    if (view.hasStubs) lines.set("a long border: pick its space to see it", {look: "stub"});
    if (view.hasOneWay) lines.set("one way only", {look: "one-way"});
    if (view.layers.lines.querySelector(".wall")) lines.set("no border", {look: "wall"});
    const steps = game.counters.find(each => counterFace(each, situation, colours).pips),
      figured = game.counters.find(each => each.figures.length);
    const optional = [...painter.markLayers, ...game.sides].filter(
      layer => layer.fixed || painter.legend.has(layer.name) || painter.muted.has(layer),
    );
    const focused = this.root.contains(document.activeElement) && document.activeElement.name;
    const plain = [...painter.legend.keys()].filter(name => !optional.some(layer => layer.name === name));
    this.root.replaceChildren();
    for (const name of [...plain, "", ...optional.map(layer => layer.name)]) {
      const group = element("span", this.root),
        layer = optional.find(each => each.name === name);
      const entries = name ? (painter.legend.get(name) ?? new Map()) : lines;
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
    const {painter} = this,
      label = element("label", parent),
      box = element("input", label);
    Object.assign(box, {type: "checkbox", name: layer.name, checked: !painter.muted.has(layer), autocomplete: "off"});
    box.onchange = () => {
      box.checked ? painter.muted.delete(layer) : painter.muted.add(layer);
      painter.paint(painter.situation);
      this.explain(this.drawn);
    };
    label.append(layer.name);
    if (hasFocus) box.focus();
  }
}

function drawSwatch(svg, {fill, stroke, sign, text, isRound, look}) {
  if (fill)
    shape("rect", svg, {class: "swatch", x: -10.5, y: -10.5, width: 21, height: 21, rx: isRound ? 11 : 4, fill});
  if (stroke) shape("polyline", svg, {points: "-10,0 10,0", stroke, "stroke-width": 5, class: "side"});
  if (sign) shape("path", svg, {d: sign, transform: "scale(.75)", fill: "#4a524d"});
  if (text) shape("text", svg, {"font-size": 14, fill: inkOn(fill)}, text);
  if (look === "marked" || look === "open") shape("circle", svg, {class: look, r: 9});
  else if (look === "stub" || look === "wall") shape("polyline", svg, {class: look, points: "-11,0 11,0"});
  else if (look)
    arrow(
      svg,
      [
        [-11, 0],
        [12, 0],
      ],
      look,
      20,
      [0, 0],
      0.17,
    );
}
