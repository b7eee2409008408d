format: 1
title: Shut the Box, always with two dice
sets:
  Tile: 1..9
state:
  up[Tile]: bool = true
  owed: 0..12 = 0
  last: 0..9 = 0
actions:
  throw:
    when: owed == 0
    roll: {a: d6, b: d6}
    do: |
      owed = a + b
      last = 0
  shut:
    pick: {t: Tile}
    when: up[t] and last < t <= owed
    do: |
      up[t] = false
      owed -= t
      last = t if owed else 0
end: not any(up[t] and (owed == 0 or last < t <= owed) for t in Tile)
claims:
  shut: {odds: "owed == 0"}
