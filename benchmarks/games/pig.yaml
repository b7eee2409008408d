format: 1
title: Pig
parameters: {least_banked: 1}
sets: {Seat: 0..1}
state:
  score[Seat]: 0..99 = 0
  pot: 0..105 = 0
  seat: Seat = 0
actions:
  throw:
    by: seat
    roll: {face: d6}
    do: |
      pot = pot + face if face > 1 else 0
      seat = seat if face > 1 else 1 - seat
  bank:
    by: seat
    when: pot >= least_banked
    do: ["score[seat] += pot", pot = 0, seat = 1 - seat]
end: score[seat] + pot >= 100
claims:
  count: {count: true}
  value: {odds: seat == 0, player: 0, tolerance: 0.000001}
