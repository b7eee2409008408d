record: 1
target: rulebook.yaml
setup: {raiders: 2, packed: false, "packed[Rope]": true}
moves:
- {action: attack, pick: {place: Hut}, roll: {die: 3}}
- {action: attack, pick: {place: Hut}, roll: {die: 6}}
