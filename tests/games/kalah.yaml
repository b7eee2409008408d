format: 1
title: Kalah
parameters: {pits: 4, seeds: 3}
sets:
  Side: [South, North]
  Hole: 0..2 * pits + 1
state:
  stones[h in Hole]: {type: 0..2 * pits * seeds, start: "0 if h in [pits, 2 * pits + 1] else seeds"}
  mover: Side = South
define:
  holes: 2 * pits + 2
  store(s): pits if s == South else 2 * pits + 1
  owns(s, h): store(s) - pits <= h < store(s)
  other(s): North if s == South else South
  on_side(s): sum(stones[h] for h in Hole if owns(s, h))
  total(s): stones[store(s)] + on_side(s)
  score: total(South) - total(North)
actions:
  sow:
    by: mover
    pick: {h: Hole}
    when: owns(mover, h) and stones[h] > 0
    do: |
      at = h
      count = stones[h]
      stones[h] = 0
      for _ in range(count):
          at = (at + 1) % holes
          if at == store(other(mover)):
              at = (at + 1) % holes
          stones[at] += 1
      if owns(mover, at) and stones[at] == 1 and stones[2 * pits - at] > 0:
          stones[store(mover)] += 1 + stones[2 * pits - at]
          stones[at] = 0
          stones[2 * pits - at] = 0
      if at != store(mover):
          mover = other(mover)
end: on_side(South) == 0 or on_side(North) == 0
