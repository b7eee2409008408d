format: 1
title: Four towns
sets:
  Town: [Mill, Ford, Keep, Old Market]
  Gate: [none, wooden, iron]
tables:
  worth[Town]:
    rows: {Mill: 1, Ford: 2, Keep: 4, Old Market: 3}
board:
  spaces: Town
  borders: [[Mill, Ford], [Ford, Keep], [Mill, Old Market]]
readings:
  ties: {options: [rerolled, lost]}
choices:
  gate[Town]: Gate
  guards[Town]: 0..1
  camp: Town
rules:
  "2.1":
    text: A gate needs a guard.
    for: {t: Town}
    require: implies(gate[t] != none, guards[t] > 0)
  "2.2":
    text: The camp is in an unguarded town.
    require: guards[camp] == 0
state:
  held[t in Town]: bool = t == camp
  armies: 0..4 = 3
define:
  score: sum(worth[t] for t in Town if held[t])
  defence(t): (gate[t] == wooden) + 2 * (gate[t] == iron)
actions:
  attack:
    pick: {town: Town}
    when: not held[town] and any(held[t] for t in neighbours(town))
    roll: {a: d4, d: d2}
    do: |
      if guards[town] == 0 or a > d + defence(town):
          held[town] = true
          armies -= 1
      elif a < d + defence(town) or ties == lost:
          armies -= 1
end: armies == 0 or all(held[t] for t in Town)
claims:
  camp-is-held: {always: "held[camp]"}
