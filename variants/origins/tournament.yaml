# Conflict by table and die, with Dave Slick's tournament rules.
format: 1

sets:
  Face: 0..6 # 0 when no die is rolled
  Column: [1-4, 1-3, 1-2, 1-1, 2-1, 3-1, 4-1, 5-1]
  # A: the attacker is eliminated. D: the defender is. X: each loses as much as the smaller force.
  Result: [A, NoEffect, X, D]

tables:
  # To play by the game's own table, extend a scenario and name your file in place of the stand-in.
  conflict_table[d6, Column]:
    {file: [low-odds.csv, stand-in-conflict-table.csv], type: Result, means: {"-": NoEffect}}
  # Odds as one number: 3 is 3-1, and -3 is 1-3.
  column_odds[Column]:
    rows: {1-4: -4, 1-3: -3, 1-2: -2, 1-1: 1, 2-1: 2, 3-1: 3, 4-1: 4, 5-1: 5}

readings:
  conflicts:
    options: [formula, table]
    text: How conflicts are settled. The table is a stand-in from 1-1 up, with odds rounded in the defender's favour.

state:
  die: Face = 0

define:
  by_table: conflicts == table
  can_come_up(face): (face > 0) == by_table
  on_table: in_conflict and by_table
  odds_of(attackers, defenders): attackers // defenders if attackers >= defenders else -defenders // attackers
  odds: odds_of(force[Attacker], force[Defender])
  automatic: odds >= 6 or odds <= -5

outcomes:
  result: {type: Result, when: on_table}

rules:
  roll:
    text: The die is read in the column for the odds. The tournament adds the columns 1-4, 1-3 and 1-2.
    cite: Part 4, tournament rules
    for: {column: Column}
    when: on_table and odds == column_odds[column]
    set: {result: "conflict_table[die, column]"}
  automatic-result:
    text: From 6-1 up and from 1-5 down, the smaller force is eliminated with no roll.
    cite: Part 4, tournament rules
    when: on_table and automatic
    set: {result: D if odds > 0 else A}
  table-losses:
    text: What the letters mean. The text does not say, so this is a stand-in.
    when: on_table
    set:
      loss[Attacker]: force[Attacker] if result == A else smaller if result == X else 0
      loss[Defender]: force[Defender] if result == D else smaller if result == X else 0

scenes:
  # One conflict between face-down stacks of up to 20 PFs.
  tournament:
    remove: [actions, state, end]
    only: {outcomes: [result, loss], rules: [roll, automatic-result, table-losses]}
    choices:
      force[Side]: 1..20
    dice:
      die: d6
    define:
      by_table: true
      # The fewest PFs that give the same column, or the same automatic result.
      attacker_proves: min(odds, 6) * force[Defender]
      defender_proves: (min(-odds, 5) - 1) * force[Attacker] + 1
      stays_hidden: any(exposed[s] < force[s] for s in Side)
    outcomes:
      exposed[Side]: Stack
    rules:
      exposure:
        text: Both forces are turned face up for a conflict.
        cite: Part 4, tournament rules
        for: {side: Side}
        set: {"exposed[side]": "force[side]"}
      attacker-exposure:
        text: From 5-1 up, the attacker shows only enough PFs to prove the odds.
        cite: Part 4, tournament rules
        when: odds >= 5
        set: {"exposed[Attacker]": attacker_proves}
        overrides: [exposure]
      defender-exposure:
        text: From 1-4 down, the defender shows only enough PFs to prove the odds.
        cite: Part 4, tournament rules
        when: odds <= -4
        set: {"exposed[Defender]": defender_proves}
        overrides: [exposure]

  # One nation's blank counters in one area, through the six turns.
  blanks:
    remove: [state, actions, outcomes, rules]
    choices:
      real_pfs: 0..1
    state:
      turn: Turn = 1
      spare: 0..4 = 4
      face_down: 0..4 = 0
      shown: 0..4 = 0
      has_attacked: bool = false
      challenged: bool = false
      finished: bool = false
    actions:
      place-blank:
        text: Each nation has four blanks to place among its face-down PFs, before the turn's conflicts.
        cite: Part 4, tournament rules
        when: spare > 0 and not challenged and not has_attacked
        do: |
          spare -= 1
          face_down += 1
      attack-with-blanks:
        text: Blanks cannot attack without a real PF.
        cite: Part 4, tournament rules
        when: real_pfs > 0 and not has_attacked
        do: has_attacked = true
      be-attacked:
        text: A rival may attack any face-down stack.
        when: real_pfs + face_down > 0 and not challenged
        do: challenged = true
      expose-blank:
        text: A nation may show its blanks in a conflict, if it wishes.
        cite: Part 4, tournament rules
        when: face_down > 0 and (has_attacked or challenged)
        do: |
          face_down -= 1
          shown += 1
      recover-blanks:
        text: Only the blanks that a conflict has exposed can be placed again on the next turn.
        cite: Part 4, tournament rules
        do: |
          spare += shown
          shown = 0
          has_attacked = false
          challenged = false
          finished = turn == 6
          turn = min(turn + 1, 6)
    end: finished

  # A player looks at a rival's face-down PFs.
  peeking:
    remove: [state, actions, outcomes, rules, end]
    choices:
      in_own_space: bool
      with_permission: bool
      during_diplomacy: bool
    outcomes:
      loses_pfs: {type: bool, default: false}
    rules:
      own-space:
        text: Looking at a rival's PFs that lie in your own space costs nothing.
        cite: Part 4, tournament rules
        when: in_own_space
        set: {loses_pfs: false}
      peeking-penalty:
        text: Any look without permission, or outside the diplomacy phase, costs all of that turn's PFs.
        cite: Part 4, tournament rules
        when: not (with_permission and during_diplomacy)
        set: {loses_pfs: true}

claims:
  attacker-lost-at-1-4: {in: tournament, given: odds == -4, odds: result == A, expect: 5/6}
  attacker-lost-at-1-3: {in: tournament, given: odds == -3, odds: result == A, expect: 2/3}
  attacker-lost-at-1-2: {in: tournament, given: odds == -2, odds: result == A, expect: 1/2}
  exchange-at-1-2: {in: tournament, given: odds == -2, odds: result == X, expect: 1/6}
  low-exchange-only-at-1-2: {in: tournament, given: odds < -2, never: result == X}
  low-odds-are-monotone:
    text: Better odds and a lower die are never worse for the attacker.
    in: charts
    always: >
      all(conflict_table[d, c] <= conflict_table[e, better]
          for d in range(1, 7) for e in range(1, d + 1) for c in Column for better in Column if c <= better < "1-1")
  hiding-only-when-automatic:
    text: Partial exposure starts one column before the automatic results do.
    in: tournament
    always: implies(stays_hidden, automatic)
    expect: false
  exposure-proves-the-odds:
    in: tournament
    always: max(-5, min(6, odds_of(exposed[Attacker], exposed[Defender]))) == max(-5, min(6, odds))
  always-four-blanks: {in: blanks, always: spare + face_down + shown == 4}
  blanks-never-attack-alone: {in: blanks, never: has_attacked and real_pfs == 0}
  unexposed-blanks-stay:
    in: blanks
    always: implies(ever(face_down == 4) and not ever(shown > 0), spare == 0)
