// Colours and signs. Everyday words get those that a reader expects, and other words take what is left.
const HUES = new Map(
  Object.entries({
    blue: "#86b3e3",
    red: "#eb8b80",
    green: "#8fce9b",
    yellow: "#f1dc72",
    purple: "#bb9fe0",
    orange: "#f5b26b",
    teal: "#79cdc8",
    pink: "#f0b0d0",
    brown: "#c4a27f",
    grey: "#b4bbc4",
    olive: "#b9c56d",
    navy: "#8b93d6",
    gold: "#dfba4e",
    black: "#3d434b",
    white: "#fdfdfb",
  }),
);
const SYNONYMS = new Map(
  Object.entries({
    gray: "grey",
    silver: "grey",
    copper: "orange",
    bronze: "brown",
    dark: "black",
    light: "white",
    violet: "purple",
  }),
);
const SPARE = [...HUES.values()].slice(0, -2);
const PAPER = "#f6f1e1";
const SIGNS = {
  // each within 10 of the middle
  trees: "M-4.5-8l5 8h-2.5l3.5 5.5h-5v3h-2v-3h-5l3.5-5.5h-2.5zM5.5-4l4.5 9.5h-3.6v3h-1.8v-3h-1.4l-1.2-2.5z",
  peaks: "M-10 7l7-14 4.5 8.5 3-5.5 5.5 11z",
  waves:
    "M-9-4q2.25-3 4.5 0t4.5 0 4.5 0 4.5 0v2q-2.25 3-4.5 0t-4.5 0-4.5 0-4.5 0zM-9 3q2.25-3 4.5 0t4.5 0 4.5 0 4.5 0v2q-2.25 3-4.5 0t-4.5 0-4.5 0-4.5 0z",
  reeds: "M-9 6h18v1.5h-18zM-1 5v-12h2v12zM-4 5l-4-9h1.8l4 9zM4 5l4-9h-1.8l-4 9z",
  rows: "M-9 6l5-12h2l-5 12zM-3.5 6l5-12h2l-5 12zM2 6l5-12h2l-5 12z",
  roofs: "M-9 8v-9h5v-7h7v10h2v-5h4v11z",
  house: "M-6.5 8v-8h-2.5l9-8 9 8h-2.5v8h-4.5v-5h-4v5z",
  tower: "M-8 8v-15h3.5v3h2.7v-3h3.6v3h2.7v-3h3.5v15h-5.5v-5h-5v5z",
  star: "M0-9.5l2.6 6.4 6.9.5-5.3 4.4 1.7 6.7-5.9-3.7-5.9 3.7 1.7-6.7-5.3-4.4 6.9-.5z",
};
const TERRAINS = [
  ["water|sea|ocean|lake|pond|river|coast|bay", "#bcdcf0", "waves"],
  ["forest|wood|jungle|grove|tree", "#b3d3a0", "trees"],
  ["mountain|peak|alp|cliff|rock|mine|ore", "#c8bcae", "peaks"],
  ["hill|rough|ridge|highland", "#dec9a0", "peaks"],
  ["swamp|marsh|bog|fen", "#b7cfc0", "reeds"],
  ["wheat|field|farm|grain|corn", "#f2dd8c", "rows"],
  ["capital", "#e8b9a8", "star"],
  ["city|cities|urban", "#e5c3b3", "roofs"],
  ["town|village|farmhouse|house|settlement", "#ead0bb", "house"],
  ["fort|fortress|castle|keep|bunker|wall", "#d0ccc6", "tower"],
  ["grass|grassland|pasture|meadow", "#d3e6b0"],
  ["desert|sand|dune|beach|barren", "#eedfb8"],
  ["snow|ice|tundra|glacier", "#f0f6fa"],
  ["clear|plain|open|land", PAPER],
].map(([words, colour, sign]) => ({test: new RegExp(`(^|[^a-z])(${words})s?$`), colour, sign: SIGNS[sign]}));

const spaced = word => word.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase();
const hueOf = word => HUES.get(SYNONYMS.get(spaced(word)) ?? spaced(word));
const terrainOf = word => TERRAINS.find(({test}) => test.test(spaced(word)));
const hasColour = word => (hueOf(word) ?? terrainOf(word)?.colour ?? PAPER) !== PAPER;
const wordOf = (layer, value) => (layer.kind === "member" ? value : layer.name);
const isTerrain = layer =>
  layer.kind === "truth"
    ? Boolean(terrainOf(layer.name))
    : Boolean(layer.members) &&
      2 * layer.members.filter(terrainOf).length >= layer.members.length - 1 &&
      layer.members.some(terrainOf);
const inkOn = colour => (colour === HUES.get("black") ? "#fff" : "#1d2329");
const mixed = (colour, share, other = "#fff") => `color-mix(in srgb, ${colour} ${Math.round(100 * share)}%, ${other})`;

// One word keeps one colour throughout a game, and the words of one set all differ.
class Colours {
  #given = new Map();

  learn(words, areTerrain = false) {
    const named = word => hueOf(word) ?? (areTerrain ? terrainOf(word)?.colour : null);
    const used = new Set(words.map(word => this.#given.get(word)));
    const give = (word, colour) => {
      if (this.#given.has(word) || !colour || used.has(colour)) return;
      this.#given.set(word, colour);
      used.add(colour);
    };
    for (const word of words) give(word, named(word));
    for (const word of words) if (named(word)) give(word, mixed(named(word), 0.82, "#456"));
    const fresh = [...new Set([...SPARE.filter(each => ![...this.#given.values()].includes(each)), ...SPARE])];
    const spare = [
      ...fresh.map(each => (areTerrain ? mixed(each, 0.55) : each)),
      ...SPARE.map(each => mixed(each, 0.4)),
    ];
    for (const word of words)
      give(
        word,
        spare.find(colour => !used.has(colour)),
      );
  }

  of(word) {
    if (!this.#given.has(word)) this.learn([word]);
    return this.#given.get(word);
  }

  has(word) {
    return this.#given.has(word);
  }
}

// Sides are given their colours first, so that they get the clearest.
function coloursOf(game) {
  const colours = new Colours(),
    told = layer => layer.members?.filter(each => each !== layer.blank) ?? (layer.kind === "truth" ? [layer.name] : []);
  for (const {sides} of game.counters) colours.learn(sides);
  for (const stack of game.stacks) colours.learn([...new Set(stack.at.map(([, , keys]) => keys[0]))]);
  for (const layer of [...game.layers, ...game.sides]) colours.learn(told(layer), isTerrain(layer));
  for (const each of game.beside)
    if (each.members && (each.rows[0][0] !== "" || each.members.some(hueOf))) colours.learn(told(each));
  return colours;
}
