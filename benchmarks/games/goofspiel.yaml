format: 1
title: Goofspiel, in which Ann starts with a lead
parameters: {cards: 5, lead: 1}
sets: {Player: [Ann, Bob], Card: 1..cards}
state:
  prizes: {pile: Card, start: Card}
  hand[Player]: {pile: Card, start: Card}
  spent: {pile: Card}
  prize: 0..cards = 0
  bid[Player]: 0..cards = 0
  score[Player]: 0..100 = 0
hidden:
  bid[p]: {seen_by: p}
define:
  writer: Ann if bid[Ann] == 0 else Bob
  margin: lead + score[Ann] - score[Bob]
actions:
  turn_up:
    when: prize == 0
    roll: {card: {from: prizes}}
    do: prize = card
  offer: {by: writer, when: prize > 0, pick: {card: "hand[writer]"}, secret: [card], do: "bid[writer] = card"}
triggers:
  settle:
    when: bid[Bob] > 0
    do: |
      if bid[Ann] != bid[Bob]:
        score[Ann if bid[Ann] > bid[Bob] else Bob] += prize
      move(prize, prizes, spent)
      prize = 0
      for p in Player:
        move(bid[p], hand[p], spent)
        bid[p] = 0
end: len(prizes) == 0
claims:
  result: {mean: (margin > 0) - (margin < 0), player: Ann}
