format: 1
title: The 8-puzzle
board: {spaces: Cell, grid: square, columns: 3, rows: 3}
state:
  tile[c in Cell]: {type: 0..8, start: (3 * row(c) + column(c) - 3) % 9}
  hole: Cell = C3
actions:
  slide:
    pick: {c: neighbours(hole)}
    do: ["tile[hole] = tile[c]", "tile[c] = 0", hole = c]
claims:
  count: {count: true}
