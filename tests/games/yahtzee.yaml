format: 1
title: Five of a kind in three rolls
sets:
  Face: 1..6
state:
  kept: 0..5 = 0
  rolls: 0..3 = 3
actions:
  roll:
    text: The dice that are kept count as ones. A larger group among the rest replaces them.
    roll: {a: d6, b: d6, c: d6, d: d6, e: d6}
    do: |
      kept = max((kept if f == 1 else 0) + (a == f) + (kept < 4 and b == f) + (kept < 3 and c == f)
                 + (kept < 2 and d == f) + (kept < 1 and e == f) for f in Face)
      rolls -= 1
end: rolls == 0 or kept == 5
claims:
  yahtzee: {odds: kept == 5}
