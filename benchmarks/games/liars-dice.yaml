format: 1
title: Liar's dice, with one die each and the highest face wild
parameters: {faces: 6}
sets: {Player: [Ann, Bob]}
dice:
  die[Player]: 1..faces
state:
  count: 0..2 = 0
  face: 1..faces = 1
  mover: Player = Ann
  called: bool = false
hidden:
  die[p]: {seen_by: p}
define:
  is_true: sum(die[p] in [face, faces] for p in Player) >= count
  payoff(p): 1 if is_true != (p == mover) else -1
actions:
  bid:
    by: mover
    pick: {n: 1..2, f: 1..faces}
    when: n > count or (n == count and f > face)
    do: [count = n, face = f, mover = Bob if mover == Ann else Ann]
  challenge: {by: mover, when: count > 0, do: called = true}
end: called
claims:
  first-player: {mean: payoff(Ann), player: Ann}
