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
