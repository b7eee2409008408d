// Where a move comes from and where it goes, from what it picks and what it changes.
const FROM = /^(origin|from|source|src|start|attacker|firer|shooter)/i,
  TO = /^(target|to$|to_|dest|defender|enemy|victim|foe)/i;

// Gives {arrows: [{from, to, isAttack}], spaces}, where a space is its number.
function traced({view, game, owner}, move, before, after) {
  const kinds = new Map(new Map(game.actions).get(move.action)?.picks),
    arrows = [];
  const changed = source => read(source, before) !== read(source, after);
  const stood = counter => placeOf(counter, before, view),
    sideOf = counter => read(counter.side, before);
  const picked = move.pick
    .filter(([name]) => kinds.has(name))
    .map(([name, value]) => {
      const own = kinds.get(name) === "counter" ? game.counters.filter(each => each.key.at(-1) === value) : [];
      const counter = own.length > 1 ? own.find(each => each.key[0] === move.by) : own[0];
      const isEnemy =
        counter &&
        move.by !== null &&
        sideOf(counter) !== move.by &&
        game.counters.some(each => sideOf(each) === move.by);
      const rank = FROM.test(name) ? -2 : TO.test(name) || isEnemy ? 2 : counter ? -1 : 0;
      return {
        counter,
        rank,
        at: counter ? stood(counter) : kinds.get(name) === "space" ? (view.numbers.get(value) ?? null) : null,
      };
    })
    .filter(({at}) => at !== null)
    .sort((a, b) => a.rank - b.rank);

  const sidesAt = at =>
    [
      ...game.counters.filter(each => stood(each) === at).map(sideOf),
      ...game.stacks.flatMap(stack =>
        stack.at
          .filter(([on, source]) => on === at && !isBlank(stack, read(source, before)))
          .map(([, , keys]) => keys[0]),
      ),
      ...(owner?.members && !isBlank(owner, read(owner.at[at], before)) ? [read(owner.at[at], before)] : []),
    ].filter(Boolean);
  const add = (from, to, side, isPeaceful = false) => {
    const own = side
      ? [side]
      : sidesAt(from).length
        ? sidesAt(from)
        : [move.by ?? (owner?.members ? read(owner.at[to], after) : null)];
    if (from === null || to === null || from === to || arrows.some(each => each.from === from && each.to === to))
      return;
    arrows.push({from, to, isAttack: !isPeaceful && sidesAt(to).some(other => !own.includes(other))});
  };

  const isHit = counter => changed(counter.at) || counter.facts.some(([, source]) => changed(source));
  for (const counter of game.counters.filter(each => changed(each.at))) {
    const to = placeOf(counter, after, view),
      others = game.counters.filter(each => each !== counter && stood(each) === to);
    add(stood(counter), to, sideOf(counter), others.length > 0 && !others.some(isHit));
  }
  const live = game.layers.filter(layer => !layer.fixed),
    [first, last] = [picked[0], picked.at(-1)];
  const wasBare = at => !sidesAt(at).length && live.every(layer => isBlank(layer, read(layer.at[at], before)));
  const isLaid = ({at}) => wasBare(at) && live.some(layer => changed(layer.at[at])); // as with a tile that covers two squares
  if (picked.length > 1 && !isLaid(first)) {
    for (const each of picked.slice(0, -1))
      if (each.rank < 2 && each.rank <= first.rank) add(each.at, last.at, each.counter && sideOf(each.counter));
  } else if (picked.length === 1) {
    // The others in a fight are the counters of another side whose own state the move changes.
    const side = first.counter ? [sideOf(first.counter)] : sidesAt(first.at);
    const others = game.counters.filter(
      each => stood(each) !== null && !side.includes(sideOf(each)) && each.facts.some(([, source]) => changed(source)),
    );
    const isActor = first.rank === -2 || (first.counter && move.by !== null && side[0] === move.by);
    for (const other of side.length ? others : [])
      isActor ? add(first.at, stood(other), side[0]) : add(stood(other), first.at, sideOf(other));
  }

  // With fewer picks than that, pieces went from the one space that has less to the one that has more.
  const rows = [
    ...live.map(layer => [layer, layer.at.map((source, at) => [at, source])]),
    ...game.stacks.flatMap(stack =>
      [...grouped(stack.at, ([, , keys]) => keys.join()).values()].map(cells => [stack, cells]),
    ),
  ];
  const touched = new Set();
  for (const [layer, cells] of rows) {
    const moved = cells.filter(([, source]) => changed(source));
    const amount = (source, situation) =>
      layer.kind === "number" ? Number(read(source, situation)) : Number(!isBlank(layer, read(source, situation)));
    const [less, more] = [-1, 1].map(sign =>
      moved.filter(([, source]) => sign * (amount(source, after) - amount(source, before)) > 0),
    );
    if (!arrows.length && less.length === 1 && moved.length === 2)
      add(less[0][0], (more[0] ?? moved.find(each => each !== less[0] && layer.kind === "member"))?.[0] ?? null);
    for (const [at] of moved) touched.add(at);
  }
  const ends = [...picked.map(({at}) => at), ...arrows.map(({to}) => to)];
  return {arrows, spaces: [...new Set(arrows.length ? arrows.map(({to}) => to) : ends.length ? ends : touched)]};
}
