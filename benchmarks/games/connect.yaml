format: 1
title: Connect Four
parameters: {width: 5, height: 4}
sets: {Disc: [Nothing, Red, Yellow], File: 1..width, Rank: 1..height}
board: {spaces: Hole, grid: square, columns: width, rows: height}
state:
  disc[Hole]: Disc = Nothing
  mover: Disc = Red
define:
  free(f): sum(disc[space(f, r)] == Nothing for r in Rank)
  four(d): any(all(disc[h] == d for h in line) for line in lines(4))
actions:
  drop:
    by: mover
    pick: {f: File}
    when: disc[space(f, 1)] == Nothing
    do: |
      disc[space(f, free(f))] = mover
      mover = Red if mover == Yellow else Yellow
end: four(Red) or four(Yellow) or all(disc[space(f, 1)] != Nothing for f in File)
claims:
  count: {count: true}
  value: {mean: four(Red) - four(Yellow), player: Red}
