format: 1
title: Origins of World War II, the six-player variant with errata
extends: [rulebook.yaml, origins/errata]

# The three blank cells get dashes, the two notes their asterisks, and the areas their full names.
tables:
  goal[Area, Nation]:
    file: errata-objectives.csv
    pattern: "{value} - {points}"
    type: Goal
    means: {x: Nothing}
    default: Nothing
  points[Area, Nation]:
    file: errata-objectives.csv
    pattern: "{goal} - {value}"
    type: Points
    means: {x: 0}
    default: 0
