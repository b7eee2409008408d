format: 1
title: Origins of World War II, Richard Noonan's "Strong Weimar Republic" scenario
extends: origins

tables:
  printed_pfs[Turn, Nation]: {file: pfs.csv, never_falls: true}
  goal[Area, Nation]:
    file: [objectives-west.csv, objectives-east.csv]
    pattern: "{value} - {points}"
    type: Goal
    means: {x: Nothing}
    default: Nothing
  points[Area, Nation]:
    file: [objectives-west.csv, objectives-east.csv]
    pattern: "{goal} - {value}"
    type: Points
    means: {x: 0}
    default: 0

define:
  standard_game: false

claims:
  germany-pf-total: {in: charts, max: total_pfs(Germany), expect: 96}
  germany-margin: {in: final, max: margin, expect: 17}
  germany-margin-in-budget: {in: budget, max: margin, expect: 17}
  largest-total: {in: final, max: total_score, expect: 89}
  largest-total-in-budget: {in: budget, max: total_score, expect: 89}
  most-at-maximum: {in: final, max: sum(at_maximum(n) for n in Nation), expect: 1}
  most-at-maximum-in-budget: {in: budget, max: sum(at_maximum(n) for n in Nation), expect: 1}
  decisive-victory-possible:
    text: Germany's chart says only U for Romania and the Baltic States, so it cannot place Control there.
    in: final
    possible: decisive
    expect: false
  decisive-victory-in-budget: {in: budget, possible: decisive, expect: false}
  home-cells-are-empty:
    text: The USA has NU - 3 in its own home. It needs those points to reach 25, so this is probably meant.
    in: charts
    for: {n: Nation}
    always: goal[n, n] == Nothing
    expect: false
  understanding-beside-nu:
    text: Control of Germany scores France's U there, and the USA's NU as well. It takes Control that is off the chart.
    in: final
    possible: achieved(France, Germany) and achieved(USA, Germany)
    expect: false

known:
  equal-forces: {code: gap, subjects: [loss], reason: The formula names no winner between equal forces.}
  lone-loser: {code: conflict, rules: [early-loser, lone-pf], reason: On turns 1 and 2 a lone PF is both lost and safe.}
  halving: {code: missing, subjects: [halving], reason: The text does not say whether to halve or to round first.}
  tie-for-second: {code: gap, subjects: [winner], reason: Nobody wins if the war starts with two runners-up level.}
  own-space: {code: conflict, rules: [own-space, peeking-penalty], reason: The free look is not marked as an exception.}
  rumania: {code: name-mismatch, subjects: [Rumania], reason: The victory condition spells Romania differently.}
  england: {code: name-mismatch, subjects: [England], reason: The victory condition calls Britain England.}
  extra-cell: {code: shifted, subjects: [USA], reason: "The row has an extra cell. Without it, both columns total 25."}
