# The eleven scenarios, the options, the shuffle and the two openings.
format: 1

sets:
  Scenario: 1..11
  Setup: [-1500, -500, 285, 865]
  Player: 1..20
  Holder: 0..20 # 0 is nobody

tables:
  from_the_dawn[Scenario]: {file: scenarios.csv, column: dawn}
  first_year[Scenario]: {file: scenarios.csv, column: from}
  last_year[Scenario]: {file: scenarios.csv, column: until}
  fewest_players[Scenario]: {file: scenarios.csv, column: fewest}
  most_players[Scenario]: {file: scenarios.csv, column: most}
  minutes[Scenario]: {file: scenarios.csv}
  printed_shift[Scenario]: {file: scenarios.csv, column: shift, default: 0}

readings:
  cards_shifted:
    options: [1, 2]
    missing: true
    text: Each scenario is said to give the number of empire cards that drift between epochs. None does.
  shortest_scenarios:
    options: [2, 0, 3]
    missing: true
    text: >
      How many scenarios, from the first on, are "the shortest". They have no shuffle of their own, so nothing drifts.
  printed_matter:
    options: [sample]
    missing: true
    text: >
      The text lacks the sequence of a year, the epochs' dates, the victory point table, the set-ups and the cards.
      The sample stands in.

choices:
  scenario: Scenario
  players: 3..20
  non_barbarians: bool
  trading: bool
  epoch_points: bool
  simultaneous: bool

rules:
  seats:
    text: A scenario is for the number of players that it names.
    cite: The Scenarios
    require: fewest_players[scenario] <= players <= most_players[scenario]

# A shuffled pile is a set from which cards are drawn at random, so no order is kept.
state:
  pile[e in Empire]: {type: Epoch, start: "epoch[e]"}
  shifts_made: 0..99 = 0
  dawning: {type: bool, start: "from_the_dawn[scenario]"}

define:
  first_epoch: epoch_of[first_year[scenario]]
  last_epoch: epoch_of[last_year[scenario]]
  first_holder(s): >
    0 if from_the_dawn[scenario] or s not in Land or setup_seat[first_year[scenario], s] > players
    else setup_seat[first_year[scenario], s]
  first_realm(s): none if first_holder(s) == 0 else setup_empire[first_year[scenario], s]
  first_town(s): capital if first_realm(s) != none and home[first_realm(s)] == s else none

  shift: 0 if scenario <= shortest_scenarios else printed_shift[scenario] or cards_shifted
  rank_of(age): sum(other <= age for other in Epoch)
  breaks: rank_of(last_epoch) - rank_of(first_epoch)
  shifts_left: 2 * breaks * shift - shifts_made
  # The rank of the pile that gives the next card: from the last epoch down to the first, and then up again.
  giving_pile: rank_of(first_epoch) + abs(breaks - shifts_made // shift)
  taking_pile: rank_of(first_epoch) + abs(breaks - shifts_made // shift - 1)
  is_on_top(e): stage[e] == in_deck and pile[e] == top_pile
  top_pile: min(pile[e] for e in Empire if stage[e] == in_deck)
  deck_is_empty: not any(stage[e] == in_deck for e in Empire)
  dawn_hands_dealt: deck_is_empty or all(hand[p] == 3 for p in Player if p <= players)
  dealt_at_dawn(e): is_on_top(e)

actions:
  drift:
    text: >
      From the last epoch to the first, each shuffled pile gives cards to the one before it.
      Then, from the first to the last, each gives cards to the one after it.
    cite: Introduction to Scenarios
    when: phase == shuffling and shifts_left > 0
    roll:
      card: {from: Empire, weight: "stage[card] == in_deck and rank_of(pile[card]) == giving_pile"}
    do: |
      pile[card] = min(age for age in Epoch if rank_of(age) == taking_pile)
      shifts_made += 1
  deal-at-dawn:
    text: At the Dawn of Time each player is dealt three empire cards.
    cite: Introduction to Scenarios
    when: phase == first_hands and dawning and not dawn_hands_dealt
    roll:
      card: {from: Empire, weight: dealt_at_dawn(card)}
    do: |
      player = sum(hand[p] for p in Player) % players + 1
      hand[player] += 1
      stage[card] = in_hand
      ruler[card] = player

triggers:
  shuffled:
    text: The piles are stacked with the earliest epoch on top.
    cite: Introduction to Scenarios
    when: during(shuffling) and shifts_left == 0
    do: phase = dealing_cards
  dawn:
    text: Empires 1 to 4 play before the first epoch, and score as in it.
    cite: Introduction to Scenarios
    when: during(first_hands) and dawning and dawn_hands_dealt
    do: phase = empires
  opening:
    text: In the other scenarios the players, in order, distribute two cards each, and then one more each.
    cite: Introduction to Scenarios
    when: during(first_hands) and not dawning
    do: |
      for s in Land:
          if realm[s] != none:
              ruler[realm[s]] = holder[s]
      call_round(opening, 3)
      phase = disasters
