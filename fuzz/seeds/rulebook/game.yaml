format: 1
title: A game that uses a little of everything
sets: {Town: [A, B, Old C], Side: [Red, Blue], Step: 1..3}
tables:
  toll[Town]: {rows: {A: 1, B: 2}, default: 0}
  hit[d6, Side]: {rows: {1..3: {Red: 0, Blue: 1}, 4..6: {Red: 1, Blue: 2}}, never_falls: true}
board: {spaces: Town, borders: [[A, B], [B, Old C]]}
readings:
  edition: {options: [first, second]}
choices:
  held[Town]: bool
  owner[Town]: Side
  size: 0..3
dice:
  hand: {draw: 2, from: Town}
  luck: d6
state:
  coins: 0..20 = size
  troops[t in Town]: {type: 0..5, start: "toll[t]"}
define:
  far(a, b): distance(a, b) > 1
procedures:
  pay(n): coins -= min(n, coins)
outcomes:
  winner: {type: Side, default: Red}
rules:
  1.1: {require: "connected(t for t in Town if held[t])"}
  1.2: {when: coins > 9, set: {winner: Blue}, overrides: [1.3]}
  1.3: {for: {s: Step}, when: coins == s, set: {winner: Red}}
actions:
  march:
    by: Red
    pick: {to: Town}
    when: coins > 2
    roll: {cards: {draw: 1, from: Town}, gust: {from: Step, weight: gust}}
    do: [pay(gust), "troops[to] = cards[A]"]
  earn:
    roll: {die: d6}
    do: coins += die
triggers:
  cap: {when: coins > 12, do: coins = 12}
end: coins == 12
claims:
  rich: {possible: ever(coins == 3) and winner == Red, given: luck > 1}
known:
  late: {code: stuck, reason: On purpose.}
scenes:
  short: {end: coins > 3}
