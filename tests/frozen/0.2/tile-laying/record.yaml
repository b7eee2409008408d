record: 1
target: .
moves:
- {action: draw, roll: {tile: Copse}}
- {action: lay, pick: {tile: Copse, a: A2, b: A3}}
- {action: draw, roll: {tile: Lodge}}
- {action: lay, pick: {tile: Lodge, a: C2, b: C3}}
- {action: draw, roll: {tile: Mill}}
- {action: lay, pick: {tile: Mill, a: A1, b: B1}}
- {action: draw, roll: {tile: Acres}}
- {action: discard, pick: {tile: Acres}}
