# One diplomatic conflict, settled by John Desmond's formula.
format: 1

sets:
  Side: [Attacker, Defender]
  Stack: 0..150

readings:
  halving:
    options: [before_rounding, after_rounding]
    missing: true
    text: When the winner's loss is halved on turns 1 and 2. Five PFs against two lose none, or one.
  last_pf:
    options: [safe_if_alone, always_safe]
    text: Whether only a PF that began alone is safe, or also the last one of a larger stack that loses.

# Overlays write rules on `force` and `loss[side]`, and those rules have to reach play. So a conflict's forces are state.
# In a game of your own, give the outcome parameters instead: `loss(mine in Stack, theirs in Stack)`.
state:
  force[Side]: Stack = 0 # both are 0 between conflicts

define:
  in_conflict: force[Attacker] > 0 and force[Defender] > 0
  by_formula: in_conflict and not by_table
  larger: max(force[s] for s in Side)
  smaller: min(force[s] for s in Side)
  wins(side): by_formula and force[side] > smaller
  loses(side): by_formula and force[side] < larger
  early: turn <= 2

  rounded(x): (2 * x + 1) // 2
  exact_loss(strong, weak): weak * weak / strong
  halved_loss(x): rounded(x / 2) if halving == before_rounding else rounded(rounded(x) / 2)

outcomes:
  loss[Side]: {type: Stack, when: in_conflict}

rules:
  winner-loss:
    text: The larger force wins. It loses the square of the smaller, divided by its own size and rounded, halves up.
    cite: Part 4, conflict formula
    for: {side: Side}
    when: wins(side)
    set: {"loss[side]": "rounded(exact_loss(larger, smaller))"}
  loser-loss:
    text: The smaller force is eliminated. The text only implies this.
    cite: Part 4, conflict formula
    for: {side: Side}
    when: loses(side)
    set: {"loss[side]": smaller - (last_pf == always_safe)}
  early-winner:
    text: On turns 1 and 2 the winner's loss is halved.
    cite: Part 4, conflict formula
    for: {side: Side}
    when: early and wins(side)
    set: {"loss[side]": "halved_loss(exact_loss(larger, smaller))"}
    overrides: [winner-loss]
  early-loser:
    text: On turns 1 and 2 the loser loses half. Of an odd force, the odd PF is lost too.
    cite: Part 4, conflict formula
    for: {side: Side}
    when: early and loses(side)
    set: {"loss[side]": (smaller + 1) // 2}
    overrides: [loser-loss]
  lone-pf:
    text: A PF that stands alone is never eliminated.
    cite: Part 4, conflict formula
    for: {side: Side}
    when: loses(side) and smaller == 1
    set: {"loss[side]": 0}
    overrides: [loser-loss]

scenes:
  # Any two forces of up to 20 PFs, on any turn.
  conflict:
    remove: [actions, state, end, outcomes.war, outcomes.winner,
             rules.highest-score, rules.seventeen-points, rules.runner-up, rules.decisive-victory]
    state:
      die: Face = 0
    choices:
      turn: Turn
      force[Side]: 1..20
    define:
      by_table: false

claims:
  early-losses-at-most-half:
    text: The author caps a loss on turns 1 and 2 at half of the force. A loser of 3 loses 2.
    in: conflict
    given: early and larger > smaller > 1
    for: {s: Side}
    always: loss[s] <= force[s] / 2
    expect: false
  quarter-lost-at-two-to-one:
    text: The author says that the winner at 2:1 loses a quarter. Six against three lose a third.
    in: conflict
    given: not early and force[Attacker] == 2 * force[Defender]
    always: loss[Attacker] == force[Attacker] / 4
    expect: false
  quarter-lost-against-even-force:
    in: conflict
    given: not early and force[Attacker] == 2 * force[Defender] and force[Defender] % 2 == 0
    always: loss[Attacker] == force[Attacker] / 4
  five-against-two-early:
    text: What the winner loses, which turns on the order of halving and rounding.
    in: conflict
    given: early and force[Attacker] == 5 and force[Defender] == 2
    max: loss[Attacker]
    expect: 0
  winner-can-lose-more:
    text: Two PFs against one lose one, and the loser none.
    in: conflict
    given: not early and force[Attacker] > force[Defender]
    possible: loss[Attacker] > loss[Defender]
  beaten-stack-is-wiped-out:
    in: conflict
    given: not early and force[Attacker] > force[Defender] > 1
    always: loss[Defender] == force[Defender]
