format: 1
title: Pig for two
sets:
  Side: [First, Second]
readings:
  goal: {options: [10, 2, 20, 40]}
state:
  banked[Side]: 0..40 = 0
  turn: 0..46 = 0
  mover: Side = First
define:
  other: Second if mover == First else First
actions:
  roll:
    by: mover
    roll: {die: d6}
    do: |
      if die == 1:
          turn = 0
          mover = other
      else:
          turn += die
  hold:
    by: mover
    do: |
      banked[mover] += turn
      turn = 0
      mover = other
end: banked[mover] + turn >= goal
claims:
  first-wins: {odds: mover == First, player: First}
