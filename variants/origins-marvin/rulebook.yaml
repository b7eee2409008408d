format: 1
title: Origins of World War II, John Desmond's "Marvin" scenario
extends: origins

tables:
  printed_pfs[Turn, Nation]: {file: pfs.csv, never_falls: true}
  goal[Area, Nation]:
    file: objectives.csv
    pattern: "{value} - {points}"
    type: Goal
    means: {x: Nothing}
    default: Nothing
  points[Area, Nation]:
    file: objectives.csv
    pattern: "{goal} - {value}"
    type: Points
    means: {x: 0}
    default: 0

define:
  standard_game: false

claims:
  germany-pf-total: {in: charts, max: total_pfs(Germany), expect: 120}
  germany-margin: {in: final, max: margin, expect: 25}
  germany-margin-in-budget: {in: budget, max: margin, expect: 25}
  largest-total: {in: final, max: total_score, expect: 102}
  largest-total-in-budget: {in: budget, max: total_score, expect: 102}
  most-at-maximum: {in: final, max: sum(at_maximum(n) for n in Nation), expect: 3}
  most-at-maximum-in-budget: {in: budget, max: sum(at_maximum(n) for n in Nation), expect: 3}
  west-at-maximum: {in: budget, possible: at_maximum(USA) and at_maximum(France) and at_maximum(Britain)}
  east-at-maximum: {in: budget, possible: at_maximum(Russia) and at_maximum(Germany)}
  never-east-and-west:
    in: final
    never: any(at_maximum(n) for n in [USA, France, Britain]) and any(at_maximum(n) for n in [Russia, Germany])
  least-decisive-score: {in: final, given: decisive, min: score(Germany), expect: 8}
  pfs-are-balanced:
    text: The maximums are equal, but the PFs run from 61 to 120.
    in: charts
    for: {n: Nation}
    always: total_pfs(n) == total_pfs(Germany)
    expect: false
  home-control-adds-nothing:
    text: In a nation's home, C/U scores exactly when U would.
    in: final
    always: all(achieved(n, home) == understands(n, home) for n in Nation for home in Nation if goal[home, n] == "C/U")

known:
  equal-forces: {code: gap, subjects: [loss], reason: The formula names no winner between equal forces.}
  lone-loser: {code: conflict, rules: [early-loser, lone-pf], reason: On turns 1 and 2 a lone PF is both lost and safe.}
  halving: {code: missing, subjects: [halving], reason: The text does not say whether to halve or to round first.}
  tie-for-second: {code: gap, subjects: [winner], reason: Nobody wins if the war starts with two runners-up level.}
  own-space: {code: conflict, rules: [own-space, peeking-penalty], reason: The free look is not marked as an exception.}
  rumania: {code: name-mismatch, subjects: [Rumania], reason: The victory condition spells Romania differently.}
  england: {code: name-mismatch, subjects: [England], reason: The victory condition calls Britain England.}
