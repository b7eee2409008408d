record: 1
target: great-war
scene: cup
setup:
  played: false
  played[Netherlands]: true
  played[United States]: true
moves:
- {action: draw, roll: {counter: Netherlands}}
- {action: draw, roll: {counter: United States}}
