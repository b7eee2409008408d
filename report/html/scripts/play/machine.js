// A game's module, as executor/native/hosted.py describes it, with the data of queries/play/portable.py.
// `cells` is an Int32Array of codes: the set-up, and then the state. A move is {action, mover, picks}.
const FAULTY = -1; // in place of a mover
const bytesOf = text => Uint8Array.from(atob(text), letter => letter.charCodeAt(0));
const listed = names => (names.length > 1 ? `${names.slice(0, -1).join(", ")} and ${names.at(-1)}` : (names[0] ?? ""));
const cellName = (name, key) => (key.length ? `${name}[${key.join(", ")}]` : name);

class Domain {
  constructor(data) {
    Object.assign(this, {size: data.codes?.length}, data);
    this.positions = data.codes && new Map(data.codes.map((code, at) => [code, at]));
  }
  code = at => (this.codes ? this.codes[at] : this.low + at);
  position = code => (this.codes ? this.positions.get(code) : code - this.low);
  nameAt = at => (this.codes ? this.names[at] : `${this.low + at}`);
  name = code => this.nameAt(this.position(code));
  find = name => (this.codes ? this.codes[this.names.indexOf(name)] : Number(name));
  // As a record has it: a list, if it is some cards.
  written = code => this.items?.[this.position(code)] ?? this.name(code);
}

// Stops a move until somebody says how this roll falls. `weights` are BigInts, or null if the faces are alike.
class Unrolled {
  constructor(roll, weights) {
    Object.assign(this, {roll, weights});
  }
}

class Machine {
  static async of(data) {
    const machine = new Machine(data),
      imports = {memory: machine.memory, fuel: machine.fuel};
    for (const name of ["given", "throw", "moved", "say"])
      imports[name] = (...numbers) => (machine.host[name](...numbers), 0n);
    machine.exports = (await WebAssembly.instantiate(bytesOf(data.module), {"": imports})).instance.exports;
    return machine;
  }

  constructor(data) {
    Object.assign(this, data);
    this.memory = new WebAssembly.Memory({initial: Math.ceil(data.at.MOVES_END / 65536) + 1});
    this.fuel = new WebAssembly.Global({value: "i64", mutable: true}, 0n);
    const {buffer} = this.memory;
    Object.assign(this, {
      bytes: new Uint8Array(buffer),
      words: new Int32Array(buffer),
      longs: new BigInt64Array(buffer),
    });
    for (const [address, text] of data.tables) this.bytes.set(bytesOf(text), address);
    this.live = new Int32Array(buffer, data.at.CELLS, data.at.CELL_COUNT);
    this.domains = data.domains.map(each => new Domain(each));
    const typed = each => ({...each, domain: this.domains[each.domain]});
    this.variables = data.variables.map(each => ({...typed(each), keys: each.keys.map(key => this.domains[key])}));
    this.actions = data.actions.map(each => ({...each, picks: each.picks.map(typed), rolls: each.rolls.map(typed)}));
    this.states = this.variables.filter(each => each.role === "state");
    this.cells = [];
    this.piles = [];
    for (const variable of this.variables) {
      let keys = [[]];
      for (const domain of variable.keys)
        keys = keys.flatMap(key => counting(domain.size).map(at => [...key, domain.nameAt(at)]));
      for (const key of keys)
        this.cells.push({at: this.cells.length, variable, key, name: cellName(variable.name, key)});
      for (let n = 0; variable.pile && n < keys.length; n += variable.keys.at(-1).size) {
        const key = keys[n].slice(0, -1);
        this.piles.push({at: variable.first + n, variable, key, name: cellName(variable.name, key)});
      }
    }
    this.plain = this.cells.filter(cell => !cell.variable.pile);
    this.named = new Map(this.cells.map(cell => [cell.name, cell]));
    this.given = new Map(); // what the cells of the state start as, whatever the rulebook says
    this.host = {
      given: number => {
        const {first, size} = this.states[number];
        for (let at = first; at < first + size; at++) if (this.given.has(at)) this.live[at] = this.given.get(at);
      },
    };
  }

  #call(name, ...numbers) {
    this.fuel.value = 0n;
    this.exports.hazard.value = 0n;
    return Number(this.exports[name](...numbers.map(BigInt)));
  }

  #load(cells, move = null) {
    const {at} = this;
    this.live.set(cells);
    if (move) this.words.set([move.action, move.mover, ...move.picks], at.MOVES / 4);
    this.exports.stamp.value = 1n;
    this.words.fill(0, at.FIRST_USES / 4, at.FIRST_USES / 4 + this.entries.length + 1);
    this.words.fill(0, at.FIRST_FAULTS / 4, at.FIRST_FAULTS / 4 + (this.entries.length + 1) * at.SITES);
  }

  #fault(entry, site) {
    const what = entry < this.actions.length ? "the action" : "the trigger";
    return `${this.entries[entry] ? `in ${what} ${this.entries[entry][0]}, ` : ""}${this.sites[site - 1] ?? "it is undefined whether the move is allowed"}`;
  }

  #outcome(fault) {
    const {at, actions} = this,
      fired = this.entries.filter((_, entry) => entry >= actions.length && this.words[at.FIRST_USES / 4 + entry]);
    return {cells: this.live.slice(), fault, fired};
  }

  // Gives the rules that the set-up breaks, the cells before any trigger has fired, and the start of play.
  begin(setup, given) {
    this.given = given;
    this.longs[this.at.BACK / 8] = 0n;
    this.#load(setup);
    const hazard = () => Number(this.exports.hazard.value),
      broken = this.rules.filter((_, rule) => this.#call("breaks", rule) || hazard());
    for (const {first, size, domain} of this.states) this.live.fill(domain.code(0), first, first + size);
    this.#call("begin");
    const laidOut = this.live.slice();
    if (hazard()) return {broken, laidOut, cells: laidOut, fault: this.#fault(-1, hazard()), fired: []};
    if (!broken.length) this.#call("settle");
    const fault = !broken.length && hazard() ? this.#fault(Number(this.exports.entry.value), hazard()) : null;
    return {broken, laidOut, ...this.#outcome(fault), ...(fault && {cells: laidOut})};
  }

  ended(cells) {
    this.#load(cells);
    return Boolean(this.#call("ended"));
  }

  legal(cells) {
    const {MOVES, MOVE} = this.at,
      moves = [];
    this.#load(cells);
    for (let at = MOVES / 4, end = this.#call("list_moves", MOVES) / 4; at < end; at += MOVE / 4) {
      const [action, mover] = this.words.subarray(at, at + 2);
      moves.push({action, mover, picks: [...this.words.subarray(at + 2, at + 2 + this.actions[action].picks.length)]});
    }
    return moves;
  }

  // `faceOf(roll, weights, number)` gives a position, or several for a draw, or throws. It is not asked of a sure roll.
  // After a fault, the cells are those from before the move.
  play(cells, move, faceOf) {
    const {at} = this,
      {rolls} = this.actions[move.action],
      faces = [],
      sure = [];
    let word = at.FACES / 8;
    this.host.throw = address => {
      const roll = rolls[faces.length],
        first = Number(address) / 8,
        weights = first ? [...this.longs.subarray(first, first + roll.domain.size)] : null,
        only = weights?.filter(Boolean).length === 1 ? weights.findIndex(Boolean) : null,
        face = only ?? faceOf(roll, weights, faces.length);
      for (const each of roll.draw === null ? [roll.domain.code(face)] : face) this.longs[word++] = BigInt(each);
      faces.push(face);
      sure.push(only !== null);
    };
    this.#load(cells, move);
    if (move.mover === FAULTY) return {cells, faces, sure, fired: [], fault: this.#fault(move.action, 0)};
    if (this.#call("sample", at.MOVES)) {
      const outcome = this.#outcome(null);
      return {...outcome, faces, sure, result: this.#result(cells, move, outcome.cells)};
    }
    const noted = this.words.indexOf(1, at.FIRST_FAULTS / 4) - at.FIRST_FAULTS / 4;
    return {cells, faces, sure, fired: [], fault: this.#fault(Math.floor(noted / at.SITES), noted % at.SITES)};
  }

  #result(before, move, after) {
    const {BACK, BEFORE, CELLS} = this.at;
    this.host.moved = () => {
      this.live.set(after);
      this.words.set(before, BEFORE / 4);
      this.longs[BACK / 8] = BigInt(BEFORE - CELLS);
    };
    try {
      return this.#said("tell_result", before, move);
    } finally {
      this.longs[BACK / 8] = 0n;
    }
  }

  told(cells, move) {
    return this.#said("tell", cells, move) || this.plainly(move);
  }

  // [name, value, whether it can be told without giving a secret away] for the score and its like.
  standing(cells) {
    const said = this.figures.map(([name, isOpen], at) => [name, this.#said("tell_figure", cells, null, at), isOpen]);
    return said.filter(([, value]) => value);
  }

  plainly({action, picks}, isMasked = false) {
    const {id, picks: names} = this.actions[action],
      parts = names.map((each, at) => `${each.name} = ${isMasked && each.secret ? "?" : each.domain.name(picks[at])}`);
    return parts.length ? `${id} (${parts.join(", ")})` : id;
  }

  #said(name, cells, move, argument = this.at.MOVES) {
    let parts = [],
      list = null;
    this.host.say = (saying, top, bottom) => {
      if (saying === -1n) [parts, list] = [[], null];
      else if (saying === -2n) list = [];
      else if (saying === -3n) [parts, list] = [[...parts, listed(list) || "nothing"], null];
      else (list ?? parts).push(this.#shown(this.sayings[saying], top, bottom));
    };
    this.#load(cells, move);
    return this.#call(name, argument) ? parts.join("") : "";
  }

  #shown(type, top, bottom = 1n) {
    if (typeof type === "string") return type;
    if (type.kind !== "number") return type.kind === "member" ? this.members[top] : `${Boolean(top)}`;
    let [common, rest] = [bottom, top < 0n ? -top : top];
    while (rest) [common, rest] = [rest, common % rest];
    if (bottom !== common) return `${top / common}/${bottom / common}`;
    return this.domains[type.domain]?.name(Number(top / common)) ?? `${top / common}`;
  }

  // The name of a mover, or null for a move that is nobody's.
  side(mover) {
    const {first, count} = this.sides;
    return mover > 0 && mover <= count && count <= 120 ? this.#shown(this.sides, BigInt(first + mover - 1)) : null;
  }

  // The cells that a mover may not see. 0 is an onlooker. Where the rules do not say who sees one, it is all of them.
  unseen(cells, mover) {
    const hidden = new Set();
    this.#load(cells);
    const isDefined = this.#call("sight", this.at.SEEN, mover),
      flags = this.at.SEEN + 8 * this.at.WORDS;
    let part = 0;
    for (const [number, width] of this.hidden) {
      const {first, size} = this.variables[number];
      for (let at = first; at < first + size; at += width, part++)
        if (!isDefined || (this.bytes[flags + (part >> 3)] >> (part % 8)) & 1)
          for (let n = 0; n < width; n++) hidden.add(at + n);
    }
    return hidden;
  }

  // From the bottom up.
  cardsIn({at, variable: {pile, keys, domain}}, cells) {
    const held = [...cells.subarray(at, at + keys.at(-1).size)];
    if (!pile.ordered) return held.flatMap((copies, card) => Array(copies).fill(keys.at(-1).nameAt(card)));
    return held.flatMap(code => (code === domain.code(0) ? [] : [domain.name(code)])).reverse();
  }

  // The opposite, as [cell, code] pairs; or null if the pile cannot hold those cards.
  holding({at, variable: {pile, keys, domain}}, cards) {
    const last = keys.at(-1),
      own = this.domains[pile.cards],
      codes = counting(last.size).map(n =>
        pile.ordered
          ? n < cards.length
            ? domain.find(cards.at(-1 - n))
            : domain.code(0)
          : cards.filter(card => card === last.nameAt(n)).length,
      );
    const fits = (within, code) => within.position(code) >= 0 && within.position(code) < within.size;
    if (!cards.every(card => fits(own, own.find(card))) || !codes.every(code => fits(domain, code))) return null;
    return pile.ordered && cards.length > last.size ? null : codes.map((code, n) => [at + n, code]);
  }

  // As a Board takes it.
  situation(cells, hidden = new Set()) {
    const shown = new Map();
    for (const {at, name, variable} of this.plain)
      if (!hidden.has(at)) shown.set(name, variable.domain.name(cells[at]));
    for (const pile of this.piles) {
      const cards = this.cardsIn(pile, cells);
      shown.set(pile.name, hidden.has(pile.at) ? cards.length : cards);
    }
    return shown;
  }
}
