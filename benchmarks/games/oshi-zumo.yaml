format: 1
title: Oshi-Zumo, in which Ann has some coins more
parameters: {purse: 20, more: 1, size: 3}
sets: {Player: [Ann, Bob]}
state:
  coins[p in Player]: {type: 0..purse + more, start: purse + more * (p == Ann)}
  bid[Player]: 0..purse + more = 0
  wrestler: -size - 1..size + 1 = 0
  mover: Player = Ann
hidden:
  bid[p]: {seen_by: p}
actions:
  push:
    by: mover
    pick: {n: 0..purse + more}
    when: min(1, coins[mover]) <= n <= coins[mover]
    secret: [n]
    do: |
      bid[mover] = n
      if mover == Bob:
        wrestler += (bid[Ann] > n) - (bid[Ann] < n)
        for p in Player:
          coins[p] -= bid[p]
          bid[p] = 0
      mover = Bob if mover == Ann else Ann
end: abs(wrestler) > size or coins[Ann] + coins[Bob] == 0
claims:
  result: {mean: (wrestler > 0) - (wrestler < 0), player: Ann, tolerance: 0.000000001}
