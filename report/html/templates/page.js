"use strict";
// A user's words are only ever set as text.
const PALETTE = ["#8fb8de", "#f2b880", "#9fd3a8", "#e8a0a0", "#c3aee0", "#e9dc84", "#86d0cb", "#d8a9c9",
  "#c2b099", "#b4c97a", "#a3aab8", "#f0cdd5", "#6f9f8f", "#d99a6c", "#7f8fd0", "#cfe6f2"];
const NAMED = new Map(Object.entries({
  red: "#e8867c", blue: "#84b1e0", green: "#8ccb98", yellow: "#f0dc73", purple: "#b99bdc", orange: "#f3b06b",
  true: "#f0b44c", false: "#fff", none: "#fff", nobody: "#fff", 0: "#fff",
}));

function element(tag, text, parent) {
  const made = document.createElement(tag);
  made.textContent = text;
  parent.append(made);
  return made;
}

function fill(select, names) {
  select.replaceChildren();
  for (const name of names) element("option", name, select);
  select.parentNode.hidden = names.length < 2;
}

function board(panel) {
  const data = JSON.parse(panel.querySelector("script").textContent);
  const [shows, layers, slider, caption, legend, trail, back, on] =
    [".shows", ".layers", "input", ".caption", ".legend", ".trail", ".back", ".on"].map(each => panel.querySelector(each));
  const spaces = [...panel.querySelectorAll(".space")];
  const names = spaces.map(space => space.querySelector("title").textContent);
  const all = [...data.shows, {title: "the board alone", layers: [], frames: [{text: "", marked: [], changes: {}}]}];

  function valuesAt(show, [name, start], step) {
    const values = [...start];
    for (const {changes} of show.frames.slice(0, step + 1)) {
      if (Object.hasOwn(changes, name)) Object.assign(values, changes[name]);
    }
    return values;
  }

  function colours(show, layer) {
    const seen = new Set(layer ? show.frames.flatMap((_, step) => valuesAt(show, layer, step)) : []);
    seen.delete(null);
    const sorted = [...seen].sort((a, b) => a.localeCompare(b, "en", {numeric: true}));
    return new Map(sorted.map((value, at) => [value, NAMED.get(value.toLowerCase()) ?? PALETTE[at % PALETTE.length]]));
  }

  function join(from, to) {
    const line = document.createElementNS(trail.namespaceURI, "line");
    [from, to].forEach((at, end) => {
      const {e, f} = spaces[at].transform.baseVal[0].matrix;
      line.setAttribute(`x${end + 1}`, e);
      line.setAttribute(`y${end + 1}`, f);
    });
    trail.append(line);
  }

  function draw() {
    const show = all[shows.selectedIndex], step = Number(slider.value), last = show.frames.length - 1;
    const available = [...show.layers, ...data.backdrop], chosen = layers.selectedIndex;
    const now = available.map(layer => valuesAt(show, layer, step)), key = colours(show, available[chosen]);
    const order = new Map();
    trail.replaceChildren();
    show.frames.slice(1, step + 1).forEach(({marked}, move) => {
      if (marked.length === 2) join(...marked);
      if (marked.length <= 2 && !order.has(marked.at(-1))) order.set(marked.at(-1), move + 1);
    });
    spaces.forEach((space, at) => {
      const facts = available.flatMap(([name], n) => now[n][at] === null ? [] : [`${name}: ${now[n][at]}`]);
      space.querySelector("title").textContent = [names[at], ...facts].join("\n");
      space.querySelector("circle").style.fill = key.get(now[chosen]?.[at]) ?? (key.size ? "#dde8ee" : "");
      space.querySelector(".order").textContent = order.get(at) ?? "";
      space.classList.toggle("visited", order.has(at));
      space.classList.toggle("marked", show.frames[step].marked.includes(at));
    });
    legend.replaceChildren();
    if (key.size) element("span", `${available[chosen][0]}:`, legend);
    for (const [value, colour] of key) {
      const entry = element("span", "", legend);
      element("i", "", entry).style.background = colour;
      entry.append(value);
    }
    caption.textContent = (step ? `Move ${step} of ${last}: ` : "") + show.frames[step].text;
    back.disabled = step === 0;
    on.disabled = step === last;
  }

  function choose(number) {
    const show = all[shows.selectedIndex = number];
    fill(layers, [...show.layers, ...data.backdrop].map(([name]) => name));
    slider.max = show.frames.length - 1;
    slider.value = slider.max;
    slider.parentNode.hidden = show.frames.length < 2;
    draw();
  }

  fill(shows, all.map(show => show.title));
  shows.onchange = () => choose(shows.selectedIndex);
  layers.onchange = slider.oninput = draw;
  back.onclick = () => { slider.stepDown(); draw(); };
  on.onclick = () => { slider.stepUp(); draw(); };
  for (const button of document.querySelectorAll(`[data-show^="${panel.dataset.board}-"]`)) {
    button.onclick = () => { choose(Number(button.dataset.show.split("-")[1])); panel.scrollIntoView(); };
  }
  choose(0);
}

document.querySelectorAll(".board").forEach(board);
for (const section of document.querySelectorAll("section")) {
  element("a", section.querySelector("h2").textContent, document.querySelector("nav div")).href = `#${section.id}`;
}
