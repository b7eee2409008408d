format: 1
title: Origins of World War II, with John Desmond's notes and stand-in charts

# The rules are in four parts. A scenario extends this file, and replaces the three tables below.
extends: [scoring.yaml, conflict.yaml, play.yaml, tournament.yaml]

tables:
  printed_pfs[Turn, Nation]: {file: stand-in-pfs.csv, never_falls: true}
  goal[Area, Nation]:
    {file: stand-in-objectives.csv, pattern: "{value} - {points}", type: Goal, means: {x: Nothing}, default: Nothing}
  points[Area, Nation]:
    {file: stand-in-objectives.csv, pattern: "{goal} - {value}", type: Points, means: {x: 0}, default: 0}
