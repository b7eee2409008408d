"use strict";
// A user's words are only ever set as text, and only ever key a Map.
const SVG = document.createRange().createContextualFragment("<svg></svg>").firstChild.namespaceURI;

function element(tag, parent, look = "", text = "") {
  const made = parent.appendChild(document.createElement(tag));
  if (look) made.className = look;
  made.textContent = text;
  return made;
}

function button(parent, look, text, onclick, label = "") {
  const made = element("button", parent, look, text);
  if (label) made.title = made.ariaLabel = label;
  return Object.assign(made, {onclick});
}

function shape(tag, parent, attributes = {}, text = "") {
  const made = parent.appendChild(document.createElementNS(SVG, tag));
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

function fillSelect(select, names) {
  select.replaceChildren();
  for (const name of names) element("option", select, "", name);
  select.parentNode.hidden = names.length < 2;
}

const counting = size => Array.from({length: size}, (_, at) => at);

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

const KEYS = new Map([
  ["ArrowLeft", [-1, 0]],
  ["ArrowRight", [1, 0]],
  ["ArrowUp", [0, -1]],
  ["ArrowDown", [0, 1]],
]);

const RULER = document.createElement("canvas").getContext("2d");
RULER.font = `600 100px ${getComputedStyle(document.body).fontFamily}`;
const widthOf = text => RULER.measureText(text).width / 100; // at a size of 1

// A source is what a table says, or [cell] for what a situation says. Where neither says anything, it gives null.
const read = (source, situation) => (Array.isArray(source) ? situation.get(source[0]) : source) ?? null;
const isBlank = (layer, value) => value === null || value === layer.blank;
