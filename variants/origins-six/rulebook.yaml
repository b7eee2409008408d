format: 1
title: Origins of World War II, Lew Pulsipher's six-player variant
extends: origins

sets:
  Nation: [USA, Italy, France, Britain, Russia, Germany]
  Seat: 1..6

tables:
  printed_pfs[Turn, Nation]: {file: pfs.csv, never_falls: true}
  order_of_play[Seat]:
    rows: {1: USA, 2: Italy, 3: France, 4: Britain, 5: Russia, 6: Germany}
  goal[Area, Nation]:
    file: objectives.csv
    pattern: "{value} - {points}"
    type: Goal
    means: {x: Nothing}
    default: Nothing
    aliases: {Alsace-Lor: Alsace-Lorraine, Baltic Sts.: Baltic States, Czechoslov.: Czechoslovakia}
  points[Area, Nation]:
    file: objectives.csv
    pattern: "{goal} - {value}"
    type: Points
    means: {x: 0}
    default: 0
    aliases: {Alsace-Lor: Alsace-Lorraine, Baltic Sts.: Baltic States, Czechoslov.: Czechoslovakia}

define:
  standard_game: false
  # Italy is second on even turns, and changes places with France on odd ones.
  seated(k): order_of_play[5 - k] if turn % 2 == 1 and k in [2, 3] else order_of_play[k]
  # The two notes under the chart.
  extra_points(n): >
    2 * (counter[Germany, France] != Understanding) + 2 * (counter[Russia, Germany] != Understanding)
    if n == Italy else 0
  most_extra_points(n): 4 if n == Italy else 0

claims:
  germany-pf-total: {in: charts, max: total_pfs(Germany), expect: 132}
  germany-margin: {in: final, max: margin, expect: 23}
  germany-margin-in-budget: {in: budget, max: margin, expect: 23}
  largest-total: {in: final, max: total_score, expect: 114}
  largest-total-in-budget: {in: budget, max: total_score, expect: 114}
  most-at-maximum: {in: final, max: sum(at_maximum(n) for n in Nation), expect: 3}
  most-at-maximum-in-budget: {in: budget, max: sum(at_maximum(n) for n in Nation), expect: 3}
  italy-pf-total: {in: charts, max: total_pfs(Italy), expect: 66}
  italy-chart-total:
    text: Italy's column falls 4 short of 25, which the two notes make up.
    in: charts
    max: sum(points[a, Italy] for a in Area)
    expect: 21
  italy-maximum: {in: final, max: score(Italy), expect: 25}
  italy-maximum-in-budget: {in: budget, max: score(Italy), expect: 25}
  entente-at-maximum: {in: budget, possible: at_maximum(Italy) and at_maximum(France) and at_maximum(Britain)}
  others-at-maximum-only-alone:
    in: final
    given: any(at_maximum(n) for n in [USA, Russia, Germany])
    always: sum(at_maximum(n) for n in Nation) == 1
  least-decisive-score: {in: final, given: decisive, min: score(Germany), expect: 9}
  italy-alternates: {in: conflict, always: seated(2 if turn % 2 == 0 else 3) == Italy}

known:
  equal-forces: {code: gap, subjects: [loss], reason: The formula names no winner between equal forces.}
  lone-loser: {code: conflict, rules: [early-loser, lone-pf], reason: On turns 1 and 2 a lone PF is both lost and safe.}
  halving: {code: missing, subjects: [halving], reason: The text does not say whether to halve or to round first.}
  tie-for-second: {code: gap, subjects: [winner], reason: Nobody wins if the war starts with two runners-up level.}
  own-space: {code: conflict, rules: [own-space, peeking-penalty], reason: The free look is not marked as an exception.}
  rumania: {code: name-mismatch, subjects: [Rumania], reason: The victory condition spells Romania differently.}
  england: {code: name-mismatch, subjects: [England], reason: The victory condition calls Britain England.}
  usa-blank: {code: blank, subjects: [USA, France], reason: France totals 25 without it.}
  austria-blanks: {code: blank, subjects: [Austria], reason: Britain and Russia total 25 without them.}
  asterisks: {code: footnote, reason: The two notes under the chart have lost their marks.}
  alsace: {code: name-mismatch, subjects: [Alsace-Lor], reason: Shortened to fit the chart.}
  baltic: {code: name-mismatch, subjects: [Baltic Sts.], reason: Shortened to fit the chart.}
  czechoslovakia: {code: name-mismatch, subjects: [Czechoslov.], reason: Shortened to fit the chart.}
