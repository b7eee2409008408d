format: 1
title: Whist for four, without trumps
parameters: {ranks: 13}
sets:
  Player: [North, East, South, West]
  Card: 0..4 * ranks - 1
tables:
  left_of[Player]: {rows: {North: East, East: South, South: West, West: North}}
state:
  deck: {pile: Card, start: Card}
  hand[Player]: {pile: Card}
  played: {pile: Card}
  mover: Player = North
  led: 0..3 = 0
  high: Card = 0
  taker: Player = North
  tricks[Player]: 0..ranks = 0
hidden:
  deck: {seen_by: []}
  hand[p]: {seen_by: p}
define:
  suit(c): c // ranks
  leading: len(played) % 4 == 0
  payoff(p): tricks[p]
  score(p): tricks[p]
actions:
  deal:
    when: len(deck) > 0
    roll: {cards: {draw: ranks, from: deck}}
    secret: [cards]
    do: |
      move(cards, deck, hand[mover])
      mover = left_of[mover]
  play:
    by: mover
    pick: {card: "hand[mover]"}
    when: len(deck) == 0 and (leading or suit(card) == led or not any(suit(c) == led for c in hand[mover]))
    do: |
      if leading or suit(card) == led and card > high:
        led = suit(card)
        high = card
        taker = mover
      move(card, hand[mover], played)
      mover = left_of[mover]
      if leading:
        tricks[taker] += 1
        mover = taker
end: len(played) == 4 * ranks
