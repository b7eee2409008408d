format: 1
title: Leduc hold'em
sets:
  Player: [Ann, Bob]
  Card: [JackA, JackB, QueenA, QueenB, KingA, KingB]
tables:
  rank[Card]: {rows: {JackA: 1, JackB: 1, QueenA: 2, QueenB: 2, KingA: 3, KingB: 3}}
state:
  deck: {pile: Card, start: Card}
  hand[Player]: {pile: Card}
  shared: {pile: Card}
  stake[Player]: 1..13 = 1
  round: 0..3 = 0
  betting: bool = false
  raises: 0..2 = 0
  opened: bool = false
  mover: Player = Ann
  folded: bool = false
hidden:
  deck: {seen_by: []}
  hand[p]: {seen_by: p}
define:
  other(p): Bob if p == Ann else Ann
  strength(p): max(rank[c] + 10 * any(rank[c] == rank[s] for s in shared) for c in hand[p])
  takes(p): mover != p if folded else strength(p) > strength(other(p))
  payoff(p): stake[other(p)] if takes(p) else -stake[p] if takes(other(p)) else 0
procedures:
  open_round(): [round += 1, betting = true, raises = 0, opened = false, mover = Ann]
actions:
  deal:
    when: round == 0
    roll: {a: {from: deck}, b: {from: deck}}
    secret: [a, b]
    do: |
      move(a, deck, hand[Ann])
      move(b, deck, hand[Bob])
      open_round()
  flop:
    when: round == 1 and not betting
    roll: {card: {from: deck}}
    do: |
      move(card, deck, shared)
      open_round()
  call:
    by: mover
    when: betting
    do: |
      stake[mover] = stake[other(mover)]
      betting = not opened
      opened = true
      mover = other(mover)
  raise:
    by: mover
    when: betting and raises < 2
    do: |
      stake[mover] = min(13, stake[other(mover)] + 2 * round)
      raises += 1
      opened = true
      mover = other(mover)
  fold: {by: mover, when: betting and raises > 0, do: folded = true}
end: folded or (round == 2 and not betting)
claims:
  first-player: {mean: payoff(Ann), player: Ann}
