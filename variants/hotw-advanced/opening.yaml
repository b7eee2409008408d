# The opening of every scenario but the Dawn of Time, with its secrets: three players, and the sample's first nine cards.
format: 1
title: History of the World in eight epochs, the unseen opening cards
extends: rulebook.yaml
remove: [scenes, claims, tables, board, choices, outcomes, rules]
only:
  sets: [Occasion, Stage]
  readings: [in_a_row]
  state: [hand, to_distribute, distributor, passed_on, last_mover, last_receiver, last_chooser, just_discarded, drawn]
  actions: [keep, give, discard]
  triggers: [weakest-draws]
  procedures: [move_card, close_deal, distribute]
  define: [card_is_up, next_to_open, needs_distributor, is_tied, may_receive, may_discard]

sets:
  Player: 1..3
  Holder: 0..3
  Empire: [Sumer, Egypt, Indus Valley, Minoans, Akkad, Elamites, Gutians, Xia, Kerma]
  Realm: Empire
add:
  sets: {Realm: [none]}

state:
  occasion: Occasion = opening
  to_distribute[Player]: 0..3 = 3
  stage[Empire]: Stage = in_deck
  ruler[Empire]: Holder = 0

hidden:
  drawn: {seen_by: distributor}
  stage[e]: {seen_by: holder_who_looks(e)}
  ruler[e]:
    text: Nobody looks at a card that he has received until every player has distributed two.
    cite: Introduction to Scenarios
    seen_by: holder_who_looks(e)

define:
  players: 3
  deck_is_empty: false # the last card ends the opening
  may_draw(p): p == next_to_open
  may_decide: card_is_up
  may_look: all(to_distribute[p] <= 1 for p in Player)
  holder_who_looks(e): (p for p in Player if may_look and ruler[e] == p)

actions:
  draw-empire:
    text: The distributor draws the top card, and he alone sees it.
    cite: Introduction to Scenarios
    by: distributor
    when: distributor != 0 and not card_is_up
    roll:
      card: {from: Empire, weight: "stage[card] == in_deck"}
    secret: [card]
    do: drawn = card

end: occasion == no_deal

claims:
  first-two-rounds-are-all-received:
    given: not may_look
    never: any(stage[e] == out_of_play for e in Empire)
  a-player-can-get-nothing:
    possible: any(hand[p] == 0 for p in Player)
    at: end
