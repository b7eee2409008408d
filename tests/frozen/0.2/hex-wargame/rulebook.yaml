format: 1
title: Road to the Capital, a hex wargame

parameters:
  last_turn: 7
  isolation: 0   # an optional rule: with 1, a unit that is out of supply fights at its reduced strength

board: {spaces: Hex, grid: hex, columns: 14, rows: 10}

sets:
  Unit: {file: units.csv}
  Side: [German, Soviet]
  Terrain: [Clear, Forest, Fort, City]
  Result: [AL, NE, DR, EX, DRL, DE]
  Phase: [Movement, Combat, Retreat]

tables:
  terrain[Hex]:
    type: Terrain
    default: Clear
    means: {f: Forest, "#": Fort, C: City}
    rows: |
      . . f . . . f . . f f . . .
      . C . . f . . . f . . f . .
      . . f . . # . . # . . . . .
      . . . . f # . . # . . f f .
      . . C . . # . f # . . C . .
      . . . . . # . . # . . . f .
      . f . . C . f . # . f . . .
      . f f . . . . . . f . . C .
      . . f . . f . . C . . f . .
      . . . . f f . . . . f . . .
  river[Hex, Hex]:
    rows: |
      . . .   .   . . . . .   .   . . . .
      . . . NE+SE . . . . . NE+SE . . . .
      . . . NE+SE . . . . . NE+SE . . . .
      . . . NE+SE . . . . . NE+SE . . . .
      . . . NE+SE . . . . . NE+SE . . . .
      . . . NE+SE . . . . . NE+SE . . . .
      . . . NE+SE . . . . . NE+SE . . . .
      . . .   .   . . . . .   .   . . . .
      . . .   .   . . . . .   .   . . . .
      . . .   .   . . . . .   .   . . . .
  entry[Terrain]: {rows: {Clear: 1, Forest: 2, Fort: 1, City: 1}}
  cover[Terrain]: {rows: {Clear: 0, Forest: 1, Fort: 1, City: 1}}
  edge[Side]: {rows: {German: 1, Soviet: 14}}
  side[Unit]: {file: units.csv}
  full[Unit]: {file: units.csv}
  reduced[Unit]: {file: units.csv}
  allowance[Unit]: {file: units.csv, column: Move}
  home[Unit]: {file: units.csv, column: Start, type: Hex}
  combat[d6, 1..6]: {file: combat.csv, type: Result}

state:
  turn: 1..last_turn + 1 = 1
  active: Side = German
  phase: Phase = Movement
  at[Unit]: {type: Hex, start: home}
  steps[Unit]: 0..2 = 2
  mp[u in Unit]: {type: 0..6, start: "allowance[u] if side[u] == German else 0"}
  fought[Unit]: bool = false
  fleeing[Unit]: bool = false

define:
  capital: 1205
  alive(u): steps[u] > 0
  empty(h): not any(alive(v) and at[v] == h for v in Unit)
  enemy_in(h, s): any(alive(v) and side[v] != s and at[v] == h for v in Unit)
  enemy_zone(h, s): any(alive(v) and side[v] != s and adjacent(at[v], h) for v in Unit)
  home_edge(s): (h for h in Hex if column(h) == edge[s])
  supplied(u): reaches(at[u], home_edge(side[u]), supply(side[u]))
  isolated(u): isolation == 1 and not supplied(u)
  strength(u): full[u] if steps[u] == 2 and not isolated(u) else reduced[u]
  attackers(d): (u for u in Unit if alive(u) and side[u] == active and not fought[u] and adjacent(at[u], at[d]))
  odds(d): min(6, sum(strength(u) for u in attackers(d)) // strength(d))
  shifts(d): cover[terrain[at[d]]] + all(river[at[u], at[d]] for u in attackers(d))
  odds_column(d): odds(d) - shifts(d)
  retreats(u): (h for h in neighbours(at[u]) if empty(h) and not enemy_zone(h, side[u]))
  taken: any(alive(u) and side[u] == German and at[u] == capital for u in Unit)

paths:
  supply(s):
    text: 6.1 Supply cannot enter a hex that the enemy holds, or an empty hex in an enemy zone of control.
    when: not enemy_in(target, s) and not (empty(target) and enemy_zone(target, s))

actions:
  move:
    text: 4.1 A unit moves hex by hex, and stops on entering an enemy zone of control.
    told: move {u} to {h}
    by: active
    pick: {u: Unit, h: "neighbours(at[u])"}
    when: phase == Movement and alive(u) and mp[u] >= entry[terrain[h]] and empty(h)
    do: |
      at[u] = h
      mp[u] = 0 if enemy_zone(h, side[u]) else mp[u] - entry[terrain[h]]
  end-movement:
    told: end movement
    by: active
    when: phase == Movement
    do: |
      phase = Combat
      for u in Unit:
          mp[u] = 0
  attack:
    text: 5.1 Every adjacent unit that has not fought joins in. The first of them takes any loss.
    told: attack {d} with {attackers(d)}
    by: active
    pick: {d: Unit}
    when: phase == Combat and alive(d) and side[d] != active and not fought[d] and odds_column(d) >= 1
    roll: {die: d6}
    do: |
      result = combat[die, odds_column(d)]
      first = min(attackers(d))
      for u in attackers(d):
          fought[u] = true
      fought[d] = true
      if result in [AL, EX]:
          steps[first] -= 1
      if result in [EX, DRL]:
          steps[d] -= 1
      if result == DE:
          steps[d] = 0
      if alive(d) and result in [DR, DRL, EX]:
          fleeing[d] = true
          phase = Retreat
    results:
      eliminated: not alive(d)
      exchange: result == EX
      driven back with a loss: result == DRL
      driven back: result == DR
      beaten off: result == AL
      no effect: otherwise
  retreat:
    text: 5.4 The attacker retreats the defender one hex, and not into a zone of control.
    told: retreat {u} to {h}
    by: active
    pick: {u: Unit, h: "retreats(u)"}
    when: phase == Retreat and fleeing[u]
    do: |
      at[u] = h
      fleeing[u] = false
      phase = Combat
  end-combat:
    told: end combat
    by: active
    when: phase == Combat
    do: |
      turn += active == Soviet
      active = Soviet if active == German else German
      phase = Movement
      for u in Unit:
          fought[u] = false
          mp[u] = allowance[u] if side[u] == active else 0

end: turn > last_turn or taken

scenes:
  any-position:
    remove: [state, actions, end]
    choices:
      at[Unit]: Hex
      steps[Unit]: 0..2
    rules:
      stacking:
        text: 3.1 No two units share a hex.
        for: {u: Unit, v: Unit}
        when: u < v and alive(u) and alive(v)
        require: at[u] != at[v]

claims:
  can-be-cut-off: {possible: "any(alive(u) and not supplied(u) for u in Unit)"}
  capital-can-fall: {possible: taken}
  siege:
    text: The fewest German units that can cut the capital off, wherever everybody stands.
    in: any-position
    min: sum(alive(u) for u in Unit if side[u] == German)
    given: alive(Shock) and at[Shock] == capital and not supplied(Shock)

known:
  no-retreat:
    code: stuck
    reason: Rule 5.4 does not say what becomes of a unit that cannot retreat. See errata.yaml.
