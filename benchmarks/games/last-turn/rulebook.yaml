format: 1
title: The German last turn
extends: ../../../formats/rulebook/starters/hex-wargame/errata.yaml
remove: [claims, scenes]
sets:
  Unit: {file: units.csv}
tables:
  side[Unit]: {file: units.csv}
  full[Unit]: {file: units.csv}
  reduced[Unit]: {file: units.csv}
  allowance[Unit]: {file: units.csv, column: Move}
  home[Unit]: {file: units.csv, column: Start, type: Hex}
define:
  lost(s): sum(2 - steps[u] for u in Unit if side[u] == s)
  score: lost(Soviet) - lost(German) + 3 * (not alive(Shock) or at[Shock] != capital)
end: active == Soviet
