// Narrows the legal moves down to one, a pick at a time, and asks how dice fell.
const FEW_MOVES = 10; // that are listed whole
const MOST_OPTIONS = 48; // that are listed before a search

// Buttons for some [text, onclick, note], with a search box if they are many.
function optionList(parent, label, options, look = "") {
  const search = options.length > MOST_OPTIONS && element("input", parent),
    list = element("div", parent, `options ${look}`);
  Object.assign(list, {role: "group", ariaLabel: label});
  const fill = () => {
    const words = search ? search.value.toLowerCase().split(/[\s,]+/) : [],
      found = options.filter(([text]) => words.every(word => text.toLowerCase().includes(word)));
    list.replaceChildren();
    for (const [text, onclick, note] of found.slice(0, MOST_OPTIONS)) {
      const made = button(list, "", "", onclick);
      element("span", made, "", text);
      if (note) element("small", made, "", note);
    }
    if (found.length > MOST_OPTIONS)
      element("p", list, "faint", `${(found.length - MOST_OPTIONS).toLocaleString("en")} more: search for them.`);
  };
  if (search)
    Object.assign(search, {type: "search", placeholder: "Search", ariaLabel: `Search: ${label}`, oninput: fill});
  fill();
}

// A draft holds the moves that are still possible. With each are the picks that are settled, and the cards named so far.
class Draft {
  constructor(machine, game, open, words = [], earlier = null) {
    Object.assign(this, {machine, game, open, words, earlier});
  }

  static of(machine, game, moves) {
    return new Draft(
      machine,
      game,
      moves.map(move => ({move, settled: [], cards: []})),
    );
  }

  #next(open, word) {
    return open.length ? new Draft(this.machine, this.game, open, [...this.words, word], this) : null;
  }

  // Those that are not settled. `kind` is "space" or "counter" for what is on the board.
  #picks({move, settled}) {
    const {picks} = this.machine.actions[move.action],
      kinds = new Map(this.game.actions[move.action][1].picks);
    return picks
      .map(({name, domain, piles}, at) => ({
        at,
        name,
        piles,
        kind: kinds.get(name),
        value: domain.written(move.picks[at]),
      }))
      .filter(({at}) => !settled.includes(at));
  }

  // The one move that is left, once its last pick has been made.
  get whole() {
    const [only, other] = this.open;
    return !other && only.settled.includes(only.move.picks.length - 1) ? only.move : null;
  }

  // After a click on something with these names; or null if no move picks it. It is taken for a move's first open pick
  // if it can be, and otherwise for a later one. A card has the name of its `pile`'s variable.
  naming(names, isOnBoard, pile = null) {
    const fits = (entry, {value, piles}) => {
      if (pile && !piles.includes(pile)) return false;
      if (!Array.isArray(value)) return names.includes(value);
      const copies = cards => cards.filter(card => card === names[0]).length;
      return copies(value) > copies(entry.cards);
    };
    for (const most of [1, Infinity]) {
      const open = this.open.flatMap(entry => {
        const picks = this.#picks(entry).filter(({kind}) => isOnBoard === Boolean(kind)),
          pick = picks.slice(0, most).find(each => fits(entry, each));
        if (!pick) return [];
        if (Array.isArray(pick.value)) return [{...entry, cards: [...entry.cards, names[0]]}];
        return [{...entry, settled: [...entry.settled, pick.at], word: pick.value}];
      });
      if (open.length) return this.#next(open, open[0].word ?? names[0]);
    }
    return null;
  }

  // [name, kind] for the next pick of each move that can be made on the board.
  get targets() {
    const picks = this.open.flatMap(entry => this.#picks(entry).find(({kind}) => kind) ?? []);
    return [...new Map(picks.map(({kind, value}) => [value, kind]))];
  }

  // `told(move)` gives its words, `go(draft)` narrows, and `play(move)` ends the choice.
  draw(parent, told, go, play) {
    const whole = ({move}) => [told(move), () => play(move)],
      ways = (groups, wordOf) =>
        [...groups].map(([key, open]) => [
          wordOf(key),
          () => go(this.#next(open, wordOf(key))),
          `${open.length.toLocaleString("en")} ways`,
        ]);
    if (this.earlier) {
      const line = element("p", parent, "so-far");
      element("b", line, "", this.words.join(" › "));
      button(line, "", "Back", () => go(this.earlier));
    }
    if (this.open.length <= FEW_MOVES) return optionList(parent, "Moves", this.open.map(whole), "long");
    const actions = grouped(this.open, ({move}) => move.action),
      split = (groups, wordOf) =>
        ways(groups, wordOf).map((way, at, _, open = [...groups.values()][at]) => (open[1] ? way : whole(open[0])));
    if (actions.size > 1)
      return optionList(
        parent,
        "Actions",
        split(actions, action => this.machine.actions[action].id),
        "long",
      );
    const valued = this.open.map(entry => ({entry, picks: this.#picks(entry)})),
      {picks} = this.machine.actions[this.open[0].move.action],
      at = picks.findIndex((_, n) => valued.some(({entry}) => entry.move.picks[n] !== this.open[0].move.picks[n])),
      {name, domain} = picks[at],
      values = grouped(this.open, ({move}) => move.picks[at]);
    element("h4", parent, "", `${this.machine.actions[this.open[0].move.action].id}: choose ${name}`);
    if (domain.items && values.size > FEW_MOVES) {
      const cards = [...new Set([...values.keys()].flatMap(domain.written))].map(card => [
        card,
        this.naming([card], false),
      ]);
      optionList(
        parent,
        "Cards",
        cards.filter(([, draft]) => draft).map(([card, draft]) => [`+ ${card}`, () => go(draft)]),
      );
    }
    const codes = [...values.keys()];
    if (domain.items) codes.sort((a, b) => domain.written(a).length - domain.written(b).length);
    const settle = code => {
      const open = values.get(code).map(entry => ({...entry, settled: [...entry.settled, at]}));
      return open[1] ? go(this.#next(open, domain.name(code))) : play(open[0].move);
    };
    optionList(
      parent,
      name,
      codes.map(code => [domain.name(code), () => settle(code)]),
    );
  }
}

// `give` takes a face, and `drawn` holds the positions that a draw has so far.
function askRoll(parent, {roll, weights}, drawn, give, again) {
  const {name, domain, draw, adds} = roll,
    total = weights?.reduce((sum, each) => sum + each),
    share = at => (weights ? `${(Number((weights[at] * 1000n) / total) / 10).toFixed(1)}%` : "");
  element("h4", parent, "", draw === null ? `What came up for ${name}?` : `${name}: ${drawn.length + 1} of ${draw}`);
  if (draw === 0) return optionList(parent, name, [["nothing", () => give([])]]);
  if (domain.size > 10_000) {
    const input = element("input", parent);
    Object.assign(input, {
      type: "number",
      min: domain.low,
      max: domain.code(domain.size - 1),
      required: true,
      ariaLabel: name,
    });
    return button(parent, "", "Take it", () => input.reportValidity() && give(domain.position(Number(input.value))));
  }
  const take = at => {
    if (draw === null) return give(at);
    return drawn.length + 1 < draw ? again([...drawn, at]) : give([...drawn, at].sort((a, b) => a - b));
  };
  const faces = counting(domain.size).filter(at => (!weights || weights[at]) && !drawn.includes(at));
  optionList(
    parent,
    name,
    faces.map(at => [adds ? adds[at].join(", ") || "none" : domain.nameAt(at), () => take(at), share(at)]),
    "faces",
  );
}
