record: 1
target: hotw-advanced
setup:
  scenario: 5
  players: 4
  non_barbarians: false
  trading: false
  epoch_points: true
  simultaneous: true
moves:
- {action: drift, roll: {card: Prussia}}
- {action: drift, roll: {card: Prussia}}
- {action: drift, roll: {card: Prussia}}
- {action: drift, roll: {card: Kievan Rus}}
- {action: drift, roll: {card: Mali}}
- {action: drift, roll: {card: Portugal}}
- {action: deal-card, roll: {card: Cedars Felled}}
- {action: deal-card, roll: {card: Granaries}}
