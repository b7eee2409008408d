format: 1
title: The pass line at craps
state:
  point: 0..10 = 0
  result: {type: [Open, Won, Lost], start: Open}
actions:
  throw:
    roll: {a: d6, b: d6}
    do: |
      total = a + b
      if point == 0:
          if total in [7, 11]:
              result = Won
          elif total in [2, 3, 12]:
              result = Lost
          else:
              point = total
      elif total == point:
          result = Won
      elif total == 7:
          result = Lost
end: result != Open
claims:
  wins: {odds: result == Won}
  edge: {mean: 1 if result == Won else -1}
