record: 1
target: .
parameters:
  turns: 3
moves:
- {action: draw, roll: {card: Copper}}
- {action: draw, roll: {card: Hut}}
- {action: draw, roll: {card: Copper}}
- {action: pass}
- {action: draw, roll: {card: Copper}}
- {action: draw, roll: {card: Copper}}
- {action: draw, roll: {card: Copper}}
- {action: pass}
- {action: draw, roll: {card: Hut}}
- {action: draw, roll: {card: Copper}}
- {action: draw, roll: {card: Copper}}
- {action: buy, pick: {card: Silver}}
