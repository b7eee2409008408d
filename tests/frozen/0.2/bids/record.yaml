record: 1
target: .
moves:
- {action: deal, roll: {a: [3, 1], b: [4, 5]}}
- {action: bid, pick: {p: Ann, card: 3}}
- {action: bid, pick: {p: Bob, card: 5}}
- {action: bid, pick: {p: Ann, card: 1}}
- {action: bid, pick: {p: Bob, card: 4}}
