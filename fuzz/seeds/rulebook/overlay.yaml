sets: &sets {Card: [Spy, Levy], N: 1..3}
tables:
  ban[Card, Card]: {rows: {Spy: {Levy: true}}, symmetric: true, default: false}
  cost[N]: {rows: {1..2: 3, 3: 4}, column_sum: 10}
board: {spaces: N, neighbours: {1: [2], 2: [1, 3]}}
state: {"taken[N]": bool = false, left: 0..3 = 2, over: bool = false}
expansions:
  spread: {taken: taken, pieces: left, stop: over, cost: "cost[target]"}
scenes:
  more: {add: {sets: {Card: [Fleet]}, borders: [[1, 3]]}, change: {tables: {cost: {3: 1}}}}
  less: {extends: more, drop: {sets.Card: [Spy]}, remove: [tables.ban]}
claims:
  a: {in: less, count: true, over: [taken], expect: 1}
  b: {odds: "left > 0", at: end, expect: 1/2}
  c: {values: left, expect: [0, 1, 2]}
