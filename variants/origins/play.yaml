# The six turns. In each, every nation places its PFs, and then every nation attacks and buys counters.
format: 1

sets:
  Phase: [Placement, Attacks, Over]
  Seat: 1..5
  Hand: 0..40

tables:
  order_of_play[Seat]:
    rows: {1: USA, 2: France, 3: Britain, 4: Russia, 5: Germany}
  # What the author adds each turn when his formula is used in the standard game.
  formula_bonus[Nation]:
    rows: {USA: 2, France: 1}
    default: 0

readings:
  rival_understandings:
    options: [are_removed, bar_control]
    text: Control and Understandings cannot coexist. Whether new Control sweeps them away, or is kept out by them.

state:
  turn: Turn = 1
  phase: Phase = Placement
  seat: Seat = 1
  in_hand: {type: Hand, start: "allocation(1, order_of_play[1])"}
  pf[Nation, Area]: Stack = 0
  # These two last until the mover has finished attacking.
  attacked[Nation, Area]: bool = false
  shielded[Nation]: bool = false

define:
  standard_game: true
  allocation(t, n): printed_pfs[t, n] + (formula_bonus[n] if standard_game and not by_table else 0)
  total_pfs(n): sum(allocation(t, n) for t in Turn)

  seated(k): order_of_play[k]
  mover: seated(seat)
  game_over: phase == Over

  closed(a): a in Nation and controllers(a) > 0
  has_room(n, a, kind): >
    may_hold(n, a, kind) and counter[n, a] != kind and (
      controllers(a) == 0 if kind == Understanding
      else controllers(a) < 2 and (
        rival_understandings == are_removed or all(counter[m, a] != Understanding for m in Nation if m != n)))
  is_clear(n, a): all(pf[m, a] == 0 for m in Nation if m != n)
  may_attack(rival, a): phase == Attacks and rival != mover and pf[mover, a] > 0
  # Where the formula gives no result, nobody loses anything, so that play can go on.
  casualties(side): loss[side] if defined(loss[side]) else 0
  # No loss exceeds its force. The floor only keeps the formula out of the proof that play stays in range.
  left(side): max(force[side] - casualties(side), 0)

procedures:
  next_nation(): |
    if seat < len(Nation):
        seat += 1
    else:
        seat = 1
        if phase == Placement:
            phase = Attacks
        elif turn < 6:
            turn += 1
            phase = Placement
        else:
            phase = Over
    in_hand = allocation(turn, mover) if phase == Placement else 0
  open_conflict(a, defenders, face): |
    force[Attacker] = pf[mover, a]
    force[Defender] = defenders
    die = face
    pf[mover, a] = left(Attacker)
  close_conflict(): |
    force[Attacker] = 0
    force[Defender] = 0
    die = 0

actions:
  place:
    text: A nation places its new PFs, in any areas but the homes that are under Control.
    cite: Base game; Part 4, Rules Clarifications
    told: place {count} in {area}
    by: mover
    pick: {area: Area, count: 1..40}
    when: phase == Placement and count <= in_hand and not closed(area)
    do: |
      pf[mover, area] = min(pf[mover, area] + count, max(Stack))
      in_hand -= count
      if in_hand == 0:
          next_nation()
  attack:
    text: A stack attacks a rival's stack in its area, once a turn.
    cite: Base game
    told: attack {rival} in {area}
    by: mover
    pick: {area: Area, rival: Nation}
    when: >
      may_attack(rival, area) and pf[rival, area] > 0 and not attacked[rival, area]
      and (area == mover or not shielded[rival])
    roll: {face: {from: Face, weight: can_come_up(face)}}
    do: |
      open_conflict(area, pf[rival, area], face)
      pf[rival, area] = left(Defender)
      close_conflict()
      attacked[rival, area] = true
    results: "{pf[before(mover), area]} left against {pf[rival, area]}"
  oust:
    text: >
      A nation attacks a rival's Understanding in its own home, which defends with the PFs that it cost.
      If that fails, the nation may not attack that rival abroad this turn. Other rivals are still fair game.
    cite: Part 4, Rules Clarifications
    told: oust the Understanding of {rival}
    by: mover
    pick: {rival: Nation}
    when: may_attack(rival, mover) and counter[rival, mover] == Understanding and not shielded[rival]
    roll: {face: {from: Face, weight: can_come_up(face)}}
    do: |
      open_conflict(mover, price(Understanding), face)
      if left(Defender) == 0:
          counter[rival, mover] = Nothing
      else:
          shielded[rival] = true
      close_conflict()
    results:
      ousted: counter[rival, before(mover)] == Nothing
      it stands: otherwise
  understand:
    text: Five PFs buy an Understanding, in an area that nobody controls.
    cite: Base game; Part 4, Rules Clarifications
    told: reach an Understanding in {area}
    by: mover
    pick: {area: Area}
    when: phase == Attacks and pf[mover, area] >= price(Understanding) and has_room(mover, area, Understanding)
    do: |
      pf[mover, area] -= price(Understanding)
      counter[mover, area] = Understanding
  control:
    text: Five PFs with no rival PF beside them buy Control, for good. A second nation may join in the same way.
    cite: Base game; Part 4, Rules Clarifications
    told: take Control of {area}
    by: mover
    pick: {area: Area}
    when: >
      phase == Attacks and pf[mover, area] >= price(Control) and is_clear(mover, area)
      and has_room(mover, area, Control)
    do: |
      pf[mover, area] -= price(Control)
      for n in Nation:
          if counter[n, area] == Understanding:
              counter[n, area] = Nothing
      counter[mover, area] = Control
  finish:
    text: A nation ends its attacks. It may end its placement early too, and then loses the PFs that are left.
    cite: Base game
    by: mover
    do: |
      for n in Nation:
          shielded[n] = false
          for a in Area:
              attacked[n, a] = false
      next_nation()

end: game_over

scenes:
  # Germany places last on turn 6. A position gives `pf` and `held`, and `ruleproof best` finds `placed` and `buys`.
  # Germany's stack has to beat every rival stack in its area, in the order of play. The rivals buy nothing more.
  last-placement:
    extends: final
    state:
      turn: Turn = 6
    choices:
      pf[Nation, Area]: Stack
      held[Nation, Area]: Counter
      placed[Area]: Hand
      buys[Area]: Counter
    outcomes:
      counter[n in Nation, a in Area]:
        type: Counter
        default: buys[a] if n == Germany and buys[a] != Nothing else Nothing if swept(n, a) else held[n, a]
    define:
      swept(n, a): buys[a] == Control and held[n, a] == Understanding and rival_understandings == are_removed
      facing(k, a): pf[order_of_play[k], a] if k < len(Nation) else 0
      past(k, a, own): own - rounded(exact_loss(max(own, 1), facing(k, a))) if own > facing(k, a) else 0
      survivors(a): past(5, a, past(4, a, past(3, a, past(2, a, past(1, a, pf[Germany, a] + placed[a])))))
      outlasts(n, a): pf[n, a] == 1 or pf[n, a] > 1 and last_pf == always_safe
    rules:
      last-allocation:
        text: Germany places no more than its PFs for turn 6. Any that are not needed can go anywhere.
        require: sum(placed[a] for a in Area) <= allocation(6, Germany)
      closed-homes:
        text: No PF goes to a home that is under Control.
        cite: Part 4, Rules Clarifications
        for: {home: Nation}
        require: placed[home] == 0 or all(held[n, home] != Control for n in Nation)
      paid-for:
        text: A new counter is paid for by the PFs that outlive the conflicts in its area.
        for: {a: Area}
        require: buys[a] == Nothing or held[Germany, a] not in [buys[a], Control] and survivors(a) >= price(buys[a])
      cleared:
        text: Control needs every rival PF gone, so one lone PF prevents it.
        for: {a: Area}
        require: buys[a] != Control or not any(outlasts(n, a) for n in Nation if n != Germany)

claims:
  stacks-have-room:
    text: A nation's PFs all fit in one stack, so the cap in `place` never binds. It only shortens proofs over play.
    in: charts
    for: {n: Nation}
    always: total_pfs(n) <= max(Stack)
  usa-maximum-in-budget: {in: budget, max: score(USA), expect: 25}
  france-maximum-in-budget: {in: budget, max: score(France), expect: 25}
  britain-maximum-in-budget: {in: budget, max: score(Britain), expect: 25}
  russia-maximum-in-budget: {in: budget, max: score(Russia), expect: 25}
  germany-maximum-in-budget: {in: budget, max: score(Germany), expect: 25}
  most-at-maximum-in-budget: {in: budget, max: sum(at_maximum(n) for n in Nation)}
  germany-margin-in-budget: {in: budget, max: margin}
  largest-total-in-budget: {in: budget, max: total_score}
  decisive-victory-in-budget: {in: budget, possible: decisive}
