record: 1
target: rulebook.yaml
scene: short
readings: {edition: second}
setup: {held: false, "held[A]": true, owner: Red, size: 3, hand: true, "hand[B]": false, luck: 2}
state: {coins: 4}
moves:
- {action: march, pick: {to: B}, roll: {cards: [A], gust: 2}}
- {action: earn, roll: {die: 6}}
