format: 1
sets: {Player: [Ann, Bob], Card: 1..5}
state:
  deck: {pile: Card, start: Card}
  hand[Player]: {pile: Card}
  spent: {pile: Card}
  prize: 0..3 = 0
  lead: -3..3 = 0
hidden:
  deck: {seen_by: []}
  hand[p]: {seen_by: p}
actions:
  deal:
    when: prize == 0
    roll: {a: {draw: 2, from: deck}, b: {draw: 2, from: deck}}
    secret: [a, b]
    do: |
      move(a, deck, hand[Ann])
      move(b, deck, hand[Bob])
      prize = 1
orders:
  bid:
    text: The higher card takes the prize, which is 1 and then 2.
    for: {p: Player}
    pick: {card: "hand[p]"}
    do: |
      lead += prize if card[Ann] > card[Bob] else -prize
      for p in Player:
          move(card[p], hand[p], spent)
      prize += 1
end: prize == 3
claims:
  fair: {mean: lead, player: Ann, expect: 0}
