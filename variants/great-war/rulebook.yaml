format: 1
title: A Great War ending for History of the World, on a reconstructed board
extends: [orders.yaml, summary.yaml, war.yaml]

# The base game checks its own scenes. They and `table` are only built on here.
remove: [claims, scenes.battle, scenes.position, scenes.turn, scenes.table]

claims:
  germany-first: {in: cup, given: "all(played[e] for e in Empire)", odds: first == Germany, expect: 1/28}
  germany-last: {in: cup, given: "all(played[e] for e in Empire)", odds: empire == Germany, expect: 17931367/34234200}
  russia-max: {in: result, given: empire == Russia, max: gain(Russia), expect: 6}
  germany-max: {in: result, given: empire == Germany, max: gain(Germany), expect: 12}
  britain-max: {in: result, given: empire == Britain, max: gain(Britain), expect: 2}
