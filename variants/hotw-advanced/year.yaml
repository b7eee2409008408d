# The sequence of a year: disasters, the empires in the order of their numbers, and revolts.
# The text gives it only for simultaneous play, and it is taken from there.
format: 1

sets:
  Phase: [shuffling, dealing_cards, first_hands, disasters, empires, preparing, founding, expanding, fighting,
          sharing, building, revolts, over]

state:
  phase: Phase = shuffling
  year: {type: Year, start: "first_year[scenario]"}
  active: Realm = none

define:
  during(step): phase == step and occasion == no_deal
  now: epoch_of[year]
  mover: ruler[active]
  is_due(e): >
    stage[e] == announced or stage[e] == in_hand and (number[e] <= 4 if dawning else earliest[e] <= year)
  any_due: any(is_due(e) for e in Empire)
  any_rising: any(stage[e] == rising for e in Empire)
  # The next to place an army: by number, after the one that has just moved, and round again.
  turn_order(e): number[e] + (0 if active == none or number[e] > number[active] else 1000)
  coming_year: min(y for y in Year if y > year)
  is_last_year: year == last_year[scenario]
  epoch_is_ending: is_last_year or epoch_of[coming_year] != now
  year_can_end: during(revolts) and event == none

triggers:
  disasters-over:
    text: The empires play once each of the year's disasters is played or discarded.
    cite: Disasters
    when: during(disasters) and event == none and not any(is_playable(c) for c in Disaster)
    do: phase = empires
  announce:
    text: >
      An empire starts as early as its years allow, in the order of the cards' numbers.
      Its strength is added to its player's total.
    cite: Empires
    when: during(empires) and any_due
    do: |
      first = min(number[e] for e in Empire if is_due(e))
      active = min(e for e in Empire if is_due(e) and number[e] == first)
      if stage[active] == in_hand:
          leave_hand(mover)
          strength_played[mover] += strength[active]
          stage[active] = announced
          deplete_resources
      phase = preparing
  next-army:
    text: In simultaneous play, once the year's empires are announced, they take turns to use one army each.
    cite: Simultaneous play
    when: during(empires) and not any_due and any_rising
    do: |
      first = min(turn_order(e) for e in Empire if stage[e] == rising)
      active = min(e for e in Empire if stage[e] == rising and turn_order(e) == first)
      phase = expanding
  empires-over:
    text: Revolts follow the year's last empire. After the Dawn of Time, normal play begins.
    cite: Revolts
    when: during(empires) and not any_due and not any_rising
    do: |
      phase = disasters if dawning else revolts
      dawning = false
      active = none

actions:
  next-year:
    text: >
      The year ends. In 1900 everybody scores once more. After epochs I to IV each player distributes
      a further card (two in a game of three or four, none in a game of over ten).
    cite: Distributing Empire Cards; Introduction to Scenarios
    when: year_can_end
    do: |
      if year == 1900:
          for p in Player:
              if p <= players:
                  vp[p] += holdings(p)
      if epoch_is_ending:
          close_epoch
      if is_last_year:
          phase = over
      else:
          if epoch_is_ending:
              call_round(between_epochs, cards_between_epochs(now))
          year = coming_year
          phase = disasters

end: phase == over
