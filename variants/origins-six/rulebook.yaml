format: 1
title: Origins of World War II, Lew Pulsipher's six-player variant
extends: origins

sets:
  Nation: [USA, Italy, France, Britain, Russia, Germany]
  Seat: 1..6

tables:
  printed_pfs[Turn, Nation]: {file: pfs.csv, never_falls: true}
  order_of_play[Seat]:
    rows: {1: USA, 2: Italy, 3: France, 4: Britain, 5: Russia, 6: Germany}
  goal[Area, Nation]:
    file: objectives.csv
    pattern: "{value} - {points}"
    type: Goal
    means: {x: Nothing}
    default: Nothing
    aliases: {Alsace-Lor: Alsace-Lorraine, Baltic Sts.: Baltic States, Czechoslov.: Czechoslovakia}
  points[Area, Nation]:
    file: objectives.csv
    pattern: "{goal} - {value}"
    type: Points
    means: {x: 0}
    default: 0
    aliases: {Alsace-Lor: Alsace-Lorraine, Baltic Sts.: Baltic States, Czechoslov.: Czechoslovakia}

define:
  standard_game: false
  # Italy is second on even turns, and changes places with France on odd ones.
  seated(k): order_of_play[5 - k] if turn % 2 == 1 and k in [2, 3] else order_of_play[k]
  # The two notes under the chart.
  extra_points(n): >
    2 * (counter[Germany, France] != Understanding) + 2 * (counter[Russia, Germany] != Understanding)
    if n == Italy else 0
  most_extra_points(n): 4 if n == Italy else 0
