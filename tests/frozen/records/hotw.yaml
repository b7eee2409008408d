record: 1
target: hotw
scene: battle
setup:
  approach: easy
  walls: fortress
moves:
- {action: round, roll: {attack: 3, defence: 3}}
