format: 1
title: Climb to 200 with two dice and ten camps. A single 1 sends you back to camp, and two end the climb.
state:
  camp: 0..199 = 0
  gain: 0..211 = 0
  camps: 0..10 = 10
  fallen: bool = false
actions:
  climb:
    roll: {a: d6, b: d6}
    do: |
      fallen = a + b == 2
      gain = 0 if a == 1 or b == 1 else gain + a + b
  rest:
    when: gain > 0 and camps > 0
    do: [camp += gain, gain = 0, camps -= 1]
end: fallen or camp + gain >= 200
claims:
  value: {odds: not fallen, tolerance: 0.000001}
