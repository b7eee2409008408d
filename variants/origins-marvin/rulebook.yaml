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
