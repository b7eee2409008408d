// The files that a page writes: see formats/records/.
const yamlText = text =>
  /^[A-Za-z0-9_][\w.\/-]*( [\w.-]+)*$/.test(text) && !/^null$/i.test(text) ? text : JSON.stringify(text);
const yamlValue = value => (Array.isArray(value) ? `[${value.map(yamlText).join(", ")}]` : yamlText(value));
const yamlPairs = pairs => `{${pairs.map(([name, value]) => `${yamlText(name)}: ${yamlValue(value)}`).join(", ")}}`;
const yamlLine = (name, value, depth = 0) => `${"  ".repeat(depth)}${yamlText(name)}: ${yamlValue(value)}`;
const yamlBlock = (name, pairs) => (pairs.length ? [`${name}:`, ...pairs.map(pair => yamlLine(...pair, 1))] : []);

// The cells and piles that `keep` lets through, each with its value.
function writtenCells(machine, cells, keep) {
  return [
    ...machine.plain.filter(keep).map(cell => [cell, cell.variable.domain.written(cells[cell.at])]),
    ...machine.piles.filter(keep).map(pile => [pile, machine.cardsIn(pile, cells)]),
  ];
}

function recordText(match) {
  const {machine} = match,
    named = keep => writtenCells(machine, match.first.laidOut, keep).map(([cell, value]) => [cell.name, value]);
  const moves = match.steps.map(step => {
    const {id, picks} = machine.actions[step.move.action],
      pick = picks.map(({name, domain}, at) => [name, domain.written(step.move.picks[at])]),
      parts = Object.entries({pick, roll: match.rolled(step)}).filter(([, pairs]) => pairs.length);
    return `  - {${[`action: ${yamlText(id)}`, ...parts.map(([key, pairs]) => `${key}: ${yamlPairs(pairs)}`)].join(", ")}}`;
  });
  return [
    "record: 1",
    yamlLine("target", machine.target),
    ...yamlBlock("parameters", machine.parameters),
    ...(machine.scene ? [yamlLine("scene", machine.scene)] : []),
    ...yamlBlock("readings", machine.readings),
    ...yamlBlock(
      "setup",
      named(cell => cell.variable.role !== "state"),
    ),
    ...yamlBlock(
      "state",
      named(cell => match.given.has(cell.at)),
    ),
    ...(moves.length ? ["moves:", ...moves] : []),
    "",
  ].join("\n");
}

// [name, text] for what a position is asked, and those of them that a name of the rulebook's keeps out of its file.
function questionOf({machine, start}) {
  const settings = [["format", "1"], ["scene", machine.scene], ...start.asked].filter(([, value]) => value),
    isShadowed = ([name]) => machine.names.includes(name);
  return {written: settings.filter(each => !isShadowed(each)), shadowed: settings.filter(isShadowed)};
}

const shellText = text => (/^[\w.\/=-]+$/.test(text) ? text : `'${text.replace(/[\s\x85]+/g, " ").replaceAll("'", "'\\''")}'`);

// With all that the file cannot say, or has not been told.
function positionCommand(match) {
  const {machine, start} = match,
    asked = new Map(start.asked),
    movers = match.legal().map(move => machine.side(move.mover)),
    player = movers.find(Boolean) ?? (machine.sides.count ? machine.side(1) : null),
    hasScore = [...machine.names, ...machine.figures.map(([name]) => name)].some(name => /^(score|payoff)\b/.test(name));
  const flags = [
    ...questionOf(match).shadowed.flatMap(([name, text]) => (name === "format" ? [] : [[name === "scene" ? "in" : name, text]])),
    ...(player === null || asked.has("player") ? [] : [["player", player]]),
    ...(hasScore || asked.has("score") ? [] : [["score", "WHAT_COUNTS"]]),
    ...machine.parameters.map(pair => ["set", pair.join("=")]),
  ].map(([name, text]) => ` --${name} ${shellText(text)}`);
  return `ruleproof best ${shellText(machine.target)} --position position.yaml${flags.join("")}`;
}

// Before the first move, the state that nobody has set is left to the rulebook.
function positionText(match) {
  const {machine, steps} = match,
    settings = [...questionOf(match).written, ...machine.readings],
    lines = [`# ${positionCommand(match)}`, ...settings.map(pair => yamlLine(...pair))];
  const keep = cell => steps.length || cell.variable.role !== "state" || match.given.has(cell.at);
  let last = [];
  for (const [cell, value] of writtenCells(machine, steps.length ? match.now.cells : match.first.laidOut, keep)) {
    const path = [cell.variable.name, ...cell.key],
      shared = path.findIndex((part, depth) => part !== last[depth]);
    for (let depth = shared; depth < path.length - 1; depth++)
      lines.push(`${"  ".repeat(depth)}${yamlText(path[depth])}:`);
    lines.push(yamlLine(path.at(-1), value, path.length - 1));
    last = path;
  }
  return `${lines.join("\n")}\n`;
}

// Gives the command that reads the file.
function save(match, isPosition) {
  const name = isPosition ? "position.yaml" : "record.yaml",
    link = Object.assign(document.createElement("a"), {download: name});
  link.href = URL.createObjectURL(new Blob([(isPosition ? positionText : recordText)(match)], {type: "text/yaml"}));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  return isPosition ? positionCommand(match) : `ruleproof play ${shellText(match.machine.target)} --replay ${name}`;
}
