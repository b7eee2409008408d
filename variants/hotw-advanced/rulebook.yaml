# The text as it is written, and the faults that `check` finds in it.
format: 1
title: History of the World in eight epochs, by Jim and Karl Musser, with sample cards
extends: [board.yaml, scenarios.yaml, year.yaml, deal.yaml, combat.yaml, turn.yaml, cards.yaml, events.yaml,
          scoring.yaml, sample/decks.yaml, scenes.yaml, claims.yaml]

known:
  deadlock:
    code: stuck
    subjects: [just_discarded]
    reason: Between epochs, after a discard and with every hand full, nothing may be done with the next card.
  no-empires-played:
    code: undefined
    rules: [divide-by-strength]
    reason: A player need never play an empire, and then has no strength to divide by.
  tied-places: {code: gap, subjects: [place_points], reason: Epoch points have no rule for equal scores.}
  tied-winners: {code: gap, subjects: [epoch_winner], reason: Nor have they one for equal totals.}
  no-majority: {code: gap, subjects: [revolt_target], reason: A split of 2-1-1 has neither a majority nor a tie.}
  idle-bracket:
    code: gap
    subjects: [tied_revolt_target]
    reason: The Land in brackets may be empty, or be held by an empire that is not in the tie.
  no-number-to-shift: {code: missing, subjects: [cards_shifted], reason: No scenario gives the number.}
  shortest-not-named: {code: missing, subjects: [shortest_scenarios], reason: The text names none.}
  lost-tables: {code: missing, subjects: [printed_matter], reason: These were images and separate files.}
  no-base-for-recruits: {code: missing, subjects: [recruitment_base], reason: The text does not say what is added to.}
  lost-verb: {code: missing, subjects: [handicap_epoch], reason: A word is missing from the sentence.}
  norhtern: {code: name-mismatch, subjects: [Norhtern Europe], reason: A misprint in the definition of Europe.}
  appennines:
    code: name-mismatch
    subjects: [Northern Appennines, Northern Apennines, Southern Appennines, Southern Apennines]
    reason: The definition of Italy doubles a letter.
