format: 1
title: Origins of World War II, the "Strong Weimar Republic" scenario with errata
extends: [rulebook.yaml, origins/errata]

# The USA row loses its extra cell. Germany's U in Romania and in the Baltic States becomes C/U.
tables:
  goal[Area, Nation]:
    file: [objectives-west.csv, errata-east.csv]
    pattern: "{value} - {points}"
    type: Goal
    means: {x: Nothing}
    default: Nothing
  points[Area, Nation]:
    file: [objectives-west.csv, errata-east.csv]
    pattern: "{goal} - {value}"
    type: Points
    means: {x: 0}
    default: 0

claims:
  decisive-victory-possible: {in: final, possible: decisive}
  decisive-victory-in-budget: {in: budget, possible: decisive}
  germany-margin: {in: final, max: margin, expect: 21}
  germany-margin-in-budget: {in: budget, max: margin, expect: 21}
  largest-total: {in: final, max: total_score, expect: 91}
  largest-total-in-budget: {in: budget, max: total_score, expect: 91}
