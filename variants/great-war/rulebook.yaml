format: 1
title: A Great War ending for History of the World, on a reconstructed board
extends: [orders.yaml, result.yaml, war.yaml]

# The base game checks its own scenes. They and `table` are only built on here.
remove: [claims, scenes.battle, scenes.position, scenes.turn, scenes.table]

claims:
  germany-first:
    text: With all seven empires in the cup, Germany moves first.
    in: cup
    given: all_seven
    odds: first == Germany
    expect: 1/28
  germany-last:
    text: With all seven empires in the cup, Germany moves last.
    in: cup
    given: all_seven
    odds: empire == Germany
    expect: 17931367/34234200
  russia-last: {in: cup, given: all_seven, odds: empire == Russia}
  netherlands-last: {in: cup, given: all_seven, odds: empire == Netherlands}
  germany-not-last:
    text: In the line-up that is worst for Germany, another empire moves last. It is under one half.
    in: cup
    given: played[Germany]
    odds: empire != Germany
    expect: 16302833/34234200
  everyone-moves:
    text: However many play, every empire of Epoch VII gets its turn, and no other.
    in: cup
    at: end
    always: played[empire] and played[first] and not any(to_come[e] for e in Empire)
  seven-in-the-cup:
    text: Six players cannot have run all seven empires.
    in: seats
    never: all(played[e] for e in Empire)

  russia-max:
    text: The most that Russia can gain is six points.
    cite: Example of Play
    in: result
    given: is_a_turn_of(Russia)
    max: gain(Russia)
    expect: 6
  manchu-max: {in: result, given: 'is_a_turn_of("Manchu Dynasty")', max: 'gain("Manchu Dynasty")', expect: 4}
  netherlands-max: {in: result, given: is_a_turn_of(Netherlands), max: gain(Netherlands), expect: 6}
  france-max: {in: result, given: is_a_turn_of(France), max: gain(France), expect: 6}
  britain-max: {in: result, given: is_a_turn_of(Britain), max: gain(Britain), expect: 2}
  united-states-max: {in: result, given: 'is_a_turn_of("United States")', max: 'gain("United States")', expect: 4}
  germany-max: {in: result, given: is_a_turn_of(Germany), max: gain(Germany), expect: 12}
  france-min: {in: result, given: is_a_turn_of(France), min: gain(France), expect: -4}
  britain-min: {in: result, given: is_a_turn_of(Britain), min: gain(Britain), expect: -4}
  germany-min: {in: result, given: is_a_turn_of(Germany), min: gain(Germany), expect: -4}
  russia-swing:
    text: The most that Russia's turn can close the gap to one rival.
    in: result
    given: is_a_turn_of(Russia)
    max: gain(Russia) + taken_from(Russia, Blue)
    expect: 12
  german-bonus-and-penalty:
    text: Germany can earn its bonus and its penalty at once.
    in: result
    possible: german_bonus and german_penalty

  german-holdings-without-room:
    text: Of the 16 ways to hold Germany's four start Lands, those with no room for its four armies.
    in: orders
    count: room(Germany) < allowance[Germany]
    over:
      - may_start(Germany, "Baltic Seaboard")
      - may_start(Germany, "Lower Rhine")
      - may_start(Germany, "Central Europe")
      - may_start(Germany, "Northern Gaul")
    expect: 5

known:
  german-threshold: {code: missing, subjects: [german_threshold], reason: The number after "less than" is lost.}
  no-start-land: {code: gap, subjects: [takes_turn], reason: The text has no fallback for an empire with nowhere to start.}
  one-german-land: {code: gap, subjects: [german_armies], reason: "With one start Land there is room for two armies, not four."}
  empty-manchuria: {code: gap, subjects: [manchu_order], reason: The entry does not cover an empty Manchurian Plain.}
  manchu-expansion:
    {code: conflict, rules: [manchu-at-home, manchu-secure], reason: The ban is not marked as an exception.}
  manchu-points:
    {code: conflict, rules: [manchu-secure, conquests-only], reason: The Manchu's four points need no conquest.}
  plain: {code: name-mismatch, subjects: [Northern European Plain], reason: Russia's entry misspells the Land.}
