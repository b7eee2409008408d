format: 1
title: Tic-tac-toe
sets:
  Mark: [Empty, X, O]
  Line: 0..2
state:
  grid[Line, Line]: Mark = Empty
  mover: Mark = X
define:
  won(m): >
    any(all(grid[r, c] == m for c in Line) for r in Line) or any(all(grid[r, c] == m for r in Line) for c in Line)
    or all(grid[i, i] == m for i in Line) or all(grid[i, 2 - i] == m for i in Line)
actions:
  mark:
    by: mover
    pick: {r: Line, c: Line}
    when: grid[r, c] == Empty
    do: |
      grid[r, c] = mover
      mover = O if mover == X else X
end: won(X) or won(O) or all(grid[r, c] != Empty for r in Line for c in Line)
claims:
  x-wins: {odds: won(X), player: X}
  x-survives: {odds: not won(O), player: X}
