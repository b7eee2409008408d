format: 1
title: Harbour Town, a deck-builder for one

parameters: {turns: 5, hand_size: 3}

sets:
  Card: [Copper, Silver, Porter, Scribe, Hut, Manor]

tables:
  cost[Card]:   {rows: {Copper: 0, Silver: 2, Porter: 2, Scribe: 3, Hut: 2, Manor: 5}}
  coins[Card]:  {default: 0, rows: {Copper: 1, Silver: 2}}
  points[Card]: {default: 0, rows: {Hut: 1, Manor: 4}}
  cards[Card]:  {default: 0, rows: {Porter: 1, Scribe: 2}}
  plays[Card]:  {default: 0, rows: {Porter: 1}}
  tips[Card]:   {default: 0, rows: {Porter: 1}}

state:
  market:  {pile: Card, start: {Silver: 2, Porter: 1, Scribe: 1, Hut: 1, Manor: 2}}
  deck:    {pile: Card, start: {Copper: 4, Hut: 1}}
  hand:    {pile: Card}
  table:   {pile: Card}
  discard: {pile: Card}
  turn: 1..turns + 1 = 1
  to_draw: 0..hand_size = hand_size
  plays_left: 0..3 = 1
  purse: 0..9 = 0

define:
  money: purse + sum(coins[c] for c in hand)
  owned(c): deck[c] + hand[c] + table[c] + discard[c]
  score: sum(points[c] * owned(c) for c in Card)

procedures:
  clean_up: |
    move(hand, hand, discard)
    move(table, table, discard)
    turn += 1
    to_draw = hand_size
    plays_left = 1
    purse = 0

actions:
  draw:
    text: Draw your cards, one at a time.
    told: draw a card
    when: to_draw > 0
    roll: {card: {from: deck}}
    do: |
      move(card, deck, hand)
      to_draw -= 1
  play:
    text: Play one worker in a turn, and more if a card says so. Draw its cards and take its tips.
    told: play {card}
    pick: {card: hand}
    when: to_draw == 0 and plays_left > 0 and cards[card] > 0
    do: |
      move(card, hand, table)
      to_draw = cards[card]
      plays_left += plays[card] - 1
      purse += tips[card]
  buy:
    text: Buy one card that you can afford, which goes to your discards. That ends your turn.
    told: buy {card}
    pick: {card: market}
    when: to_draw == 0 and cost[card] <= money
    do: |
      move(card, market, discard)
      clean_up
  pass:
    text: You need not buy.
    told: buy nothing
    when: to_draw == 0
    do: clean_up

triggers:
  reshuffle:
    text: When you have to draw from an empty deck, your discards become the deck. With none, you draw no more.
    when: to_draw > 0 and len(deck) == 0
    do: |
      if len(discard) == 0:
          to_draw = 0
      move(discard, discard, deck)

end: turn > turns

claims:
  all-for-sale:
    text: Every card in the market can be afforded.
    for: {c: Card}
    possible: to_draw == 0 and money >= cost[c]
  no-early-manor:
    text: Nobody has a Manor before the third turn.
    never: turn < 3 and owned(Manor) > 0
  richest-turn: {max: money}
  best-score: {max: score, at: end}
  par:
    text: What the best play scores on average.
    mean: score
  a-manor:
    text: The chance of a Manor, for one who plays for nothing else.
    odds: owned(Manor) > 0
