format: 1
title: Snakes and ladders, on Milton Bradley's board
sets:
  Square: 0..100
tables:
  jump[Square]:
    default: 0
    rows: {1: 38, 4: 14, 9: 31, 21: 42, 28: 84, 36: 44, 51: 67, 71: 91, 80: 100,
           16: 6, 47: 26, 49: 11, 56: 53, 62: 19, 64: 60, 87: 24, 93: 73, 95: 75, 98: 78}
state:
  square: Square = 0
  slid: bool = false
actions:
  move:
    roll: {die: d6}
    do: |
      if square + die <= 100:
          square += die
          if jump[square]:
              slid = slid or jump[square] < square
              square = jump[square]
end: square == 100
claims:
  finishes: {odds: square == 100}
  meets-a-snake: {odds: slid}
