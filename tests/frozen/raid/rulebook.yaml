format: 1
title: A raid
sets: {Place: [Hut, Fort], Gear: [Rope, Ram, Torch]}
tables:
  worth[Place]: {file: worth.csv}
  needs[Place]: {rows: {Hut: 3, Fort: 6}}
  weight[Gear]: {rows: {Rope: 1, Ram: 3, Torch: 2}}
board: {spaces: Place, borders: [[Hut, Fort]]}
readings:
  ties: {options: [win, lose]}
choices:
  raiders: 1..3
  packed[Gear]: bool
state:
  held[Place]: bool = false
  left: 0..3 = raiders
define:
  load: sum(weight[g] for g in Gear if packed[g])
  score: sum(worth[p] for p in Place if held[p])
outcomes:
  mood: {type: [Glum, Proud], default: Glum}
rules:
  1.1: {text: A boat holds two., require: raiders <= 2}
  1.2: {text: It carries 4., require: load <= 4}
  2.1: {when: "held[Fort]", set: {mood: Proud}}
  2.2: {when: score > 50, set: {mood: Proud}}
actions:
  attack:
    pick: {place: Place}
    when: not held[place]
    roll: {die: d6}
    do: |
      held[place] = die >= needs[place] + (ties == lose)
      left -= 1
end: left == 0 or all(held[p] for p in Place)
claims:
  richest: {max: score, expect: 6}
  fort: {odds: "held[Fort]"}
  heaviest: {max: load}
scenes:
  night:
    rules:
      3.1: {require: "packed[Torch]"}
    claims:
      lightest: {min: load, expect: 2}
known:
  legend: {code: dead-rule, rules: [2.2], reason: It is for a later map.}
