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

known:
  equal-forces: {code: gap, subjects: [loss], reason: The formula names no winner between equal forces.}
  lone-loser: {code: conflict, rules: [early-loser, lone-pf], reason: On turns 1 and 2 a lone PF is both lost and safe.}
  halving: {code: missing, subjects: [halving], reason: The text does not say whether to halve or to round first.}
  tie-for-second: {code: gap, subjects: [winner], reason: Nobody wins if the war starts with two runners-up level.}
  own-space: {code: conflict, rules: [own-space, peeking-penalty], reason: The free look is not marked as an exception.}
  rumania: {code: name-mismatch, subjects: [Rumania], reason: The victory condition spells Romania differently.}
  england: {code: name-mismatch, subjects: [England], reason: The victory condition calls Britain England.}
