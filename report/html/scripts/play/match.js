// One game in progress: its set-up, the moves so far, and where those have led in a plan.
const chanceBelow = limit => {
  const [high, low] = crypto.getRandomValues(new BigUint64Array(2));
  return ((high << 64n) | low) % BigInt(limit);
};

function someOf(size, count) {
  const left = counting(size);
  return counting(count)
    .map(() => left.splice(Number(chanceBelow(left.length)), 1)[0])
    .sort((a, b) => a - b);
}

function randomFace({domain, draw}, weights) {
  if (draw !== null) return someOf(domain.size, draw);
  if (!weights) return Number(chanceBelow(domain.size));
  let left = chanceBelow(weights.reduce((sum, each) => sum + each));
  return weights.findIndex(weight => (left -= weight) < 0n);
}

const isSameMove = (a, b) => a.action === b.action && a.picks.every((code, at) => code === b.picks[at]);

class Match {
  // `start` is one of report/html/playing.py. Dice that it leaves open are rolled, and choices take their default.
  constructor(machine, start) {
    Object.assign(this, {machine, start, setup: new Int32Array(machine.cells.length), given: new Map(), steps: []});
    this.fixed = new Map(start.given);
    for (const {role, first, size, domain, usual} of machine.variables)
      if (role !== "state") this.setup.fill(usual ?? domain.code(0), first, first + size);
    this.rollDice();
    for (const [at, code] of [...start.given, ...(start.setup ?? [])]) this.set(at, code);
    this.restart();
    this.planned = {setup: this.setup.slice(), given: JSON.stringify([...this.given])};
    this.restart();
  }

  // Whether the start leaves the player something to choose.
  get hasChoices() {
    return (
      !this.start.setup && this.machine.cells.some(cell => cell.variable.role === "choice" && !this.fixed.has(cell.at))
    );
  }

  get now() {
    return this.steps.at(-1) ?? this.first;
  }

  rollDice() {
    for (const {role, first, size, domain, draw} of this.machine.variables.filter(each => each.role === "dice")) {
      const drawn = new Set(draw === null ? [] : someOf(size, draw));
      for (let n = 0; n < size; n++)
        if (!this.fixed.has(first + n))
          this.setup[first + n] = draw === null ? domain.code(Number(chanceBelow(domain.size))) : Number(drawn.has(n));
    }
  }

  set(at, code) {
    if (this.machine.cells[at].variable.role === "state") this.given.set(at, code);
    else this.setup[at] = code;
  }

  restart() {
    const {machine} = this;
    this.steps = [];
    this.first = machine.begin(this.setup, this.given);
    this.objections = this.first.broken.map(([id, text]) => `It breaks rule ${id}${text ? `: ${text}` : "."}`);
    for (const {name, first, size, draw} of machine.variables)
      if (draw !== null && this.setup.subarray(first, first + size).filter(Boolean).length !== draw)
        this.objections.push(`${name} is a draw of exactly ${draw}.`);
    this.first.decision = this.#firstDecision();
  }

  // Where the plain choices break a rule, takes those of one of these other starts.
  borrow(others) {
    for (const {setup} of others) {
      if (!this.objections.length) return;
      for (const [at, code] of setup)
        if (this.machine.cells[at].variable.role === "choice" && !this.fixed.has(at)) this.set(at, code);
      this.restart();
    }
  }

  // Makes the situation at hand the start.
  startHere() {
    const {cells} = this.now;
    if (this.steps.length)
      for (const {at, variable} of this.machine.cells) if (variable.role === "state") this.set(at, cells[at]);
    this.restart();
  }

  legal() {
    const {now, machine} = this;
    now.hasEnded ??= !now.fault && machine.ended(now.cells);
    return (now.legal ??= now.fault || now.hasEnded || this.objections.length ? [] : machine.legal(now.cells));
  }

  // `faces` are the rolls that are settled. For the others, throws Unrolled unless they are to be rolled at random.
  play(wanted, faces, isRandom) {
    const {machine, now} = this,
      move = this.legal().find(each => isSameMove(each, wanted));
    if (!move) return false;
    const step = machine.play(now.cells, move, (roll, weights, number) => {
      const face = faces[number] ?? null;
      if (face !== null && (!weights || weights[face])) return face;
      if (!isRandom) throw Object.assign(new Unrolled(roll, weights), {number});
      return randomFace(roll, weights);
    });
    Object.assign(step, {move, told: machine.told(now.cells, move), before: now.cells}, this.#inPlan(now, move, step));
    now.legal = null; // they can be many
    this.steps.push(step);
    return true;
  }

  // [name, value] as a record has them. `keep` is asked of each roll and its number.
  rolled({move, faces}, keep = () => true) {
    const written = new Map();
    faces.forEach((face, number) => {
      const roll = this.machine.actions[move.action].rolls[number],
        {name, adds, draw, domain} = roll;
      if (!keep(roll, number)) return;
      if (adds) written.set(name, [...(written.get(name) ?? []), ...adds[face]]);
      else written.set(name, draw === null ? domain.written(domain.code(face)) : face.map(domain.nameAt));
    });
    return [...written];
  }

  // A plan names cells as they are written, or a pile's as the engines have them.
  #reader(cells) {
    const shown = this.machine.situation(cells);
    return name => {
      const cell = this.machine.named.get(name);
      return JSON.stringify(shown.get(name) ?? cell?.variable.domain.name(cells[cell.at]));
    };
  }

  // A plan is for its own start, with any throw of the dice that the position left open.
  #firstDecision() {
    const {plan} = this.start,
      {planned, machine} = this;
    if (!plan || planned?.given !== JSON.stringify([...this.given])) return null;
    const isKept = ({at, variable}) =>
      planned.setup[at] === this.setup[at] || (variable.role === "dice" && !this.fixed.has(at));
    if (!machine.cells.every(isKept)) return null;
    const read = this.#reader(this.first.cells),
      firsts = plan.starts.map(number => plan.decisions[number - 1]);
    return firsts.find(({facts}) => facts.every(([name, value]) => read(name) === JSON.stringify(value))) ?? null;
  }

  // The branch that came about is the one that agrees on every cell that the plan ever speaks of.
  #inPlan({decision, cells}, move, step) {
    if (!decision || step.fault || !isSameMove(decision, move)) return {};
    const {decisions} = this.start.plan,
      [before, after] = [cells, step.cells].map(each => this.#reader(each));
    this.spoken ??= [
      ...new Set(decisions.flatMap(each => each.branches.flatMap(one => one.changes.map(([name]) => name)))),
    ];
    const agrees = changes =>
      this.spoken.every(name => after(name) === (changes.has(name) ? JSON.stringify(changes.get(name)) : before(name)));
    const branch = decision.branches.find(each => agrees(new Map(each.changes)));
    if (branch) return {branch, decision: decisions[branch.then - 1]};
    return agrees(new Map()) ? {decision} : {branch: {}};
  }
}
