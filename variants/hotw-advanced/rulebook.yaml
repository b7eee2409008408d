# The text as it is written, and the faults that `check` finds in it.
format: 1
title: History of the World in eight epochs, by Jim and Karl Musser, with sample cards
extends: [board.yaml, scenarios.yaml, year.yaml, deal.yaml, combat.yaml, turn.yaml, cards.yaml, events.yaml,
          scoring.yaml, sample/decks.yaml, scenes.yaml, claims.yaml]
