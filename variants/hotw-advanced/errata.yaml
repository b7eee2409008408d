# The smallest sensible mends. Where the text has lost a number or a table, the sample's is adopted.
format: 1
title: History of the World in eight epochs, by Jim and Karl Musser, with errata and sample cards
extends: rulebook.yaml

remove:
  [readings.printed_matter, readings.cards_shifted, readings.shortest_scenarios, readings.recruitment_base,
   readings.handicap_epoch, readings.handing_over, readings.majority, readings.must_pass_between_epochs,
   scenes.dawn, claims.first-four-are-dealt]

add:
  borders: [[Elam, Zagros]]

tables:
  region_area[Region, Area]: {file: errata-regions.csv, where: {kind: area}, column: belongs, default: false}
  region_land[Region, Land]:
    file: errata-regions.csv
    where: {kind: land}
    column: belongs
    type: [inside, outside, by_area]
    means: {"true": inside, "false": outside}
    default: by_area

define:
  # One card drifts at each step. Scenarios 1 and 2 have one epoch each, whose pile is simply shuffled.
  cards_shifted: 1
  shortest_scenarios: 2
  # Recruitment goes by the card, and each point above 6 adds to its figure for a 6.
  base_armies(who, total): armies_for[who, total]
  base_above_six(who, total): armies_for[who, 6]
  # A handicap must be of its empire's epoch, and may be given in any.
  suits(c, e): is_of_epoch(c, e)
  # A revolt hits the empire with the most of the card's Lands.
  has_majority(e): is_largest(e)
  # A card that nobody may receive can always be discarded.
  may_discard: >
    not just_discarded and not (occasion == opening and to_distribute[distributor] > 1)
    or not any(may_receive(p) for p in Player)
  # The weakest player opens the round between epochs, whatever he did with the previous card.
  ban_reaches_the_round: false
  # Empires 1 to 4 are dealt first.
  dealt_at_dawn(e): stage[e] == in_deck and number[e] <= 4 if any_first_four_left else is_on_top(e)
  any_first_four_left: any(stage[e] == in_deck and number[e] <= 4 for e in Empire)
  # The card's player also chooses when the Land in brackets settles nothing.
  rebel_chooses: tie_for_largest and (bracket == none or realm[bracket] == none or not is_largest(realm[bracket]))
  # A player who has played no empire scores nothing.
  final_score(p): vp[p] / strength_played[p] if strength_played[p] > 0 else 0

rules:
  epoch-places:
    text: The three highest scores of an epoch earn 3, 2 and 1 epoch points. Equal scores all earn the higher.
    for: {p: Player}
    when: points_are_due and p <= players
    set: {"place_points[p]": "max(0, 3 - players_ahead(p))"}
  most-epoch-points:
    text: The most epoch points win, once the weaker players have had theirs. A tie goes to the lowest player number.
    for: {p: Player}
    when: >
      is_over and epoch_points and p <= players
      and all(final_epoch_points(p) >= final_epoch_points(q) + (q < p) for q in Player if q <= players)
    set: {epoch_winner: p}

claims:
  elam-borders-zagros: {in: charts, always: "adjacent(Elam, Zagros)"}
  deal-can-deadlock: {in: deal, possible: is_deadlocked, expect: false}
  no-deal-deadlocks: {text: "With 3 to 20 players, on any occasion.", in: any-deal, never: is_deadlocked}
