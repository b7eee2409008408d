record: 1
target: world-at-war
moves:
- {action: attack-neutral, pick: {country: AlliedMinors}}
- {action: man-the-border, pick: {power: 0}}
- {action: attack-neutral, pick: {country: Balkans}}
- {action: man-the-border, pick: {power: 25}}
- {action: man-the-border, pick: {power: 100}}
- {action: man-the-border, pick: {power: 0}}
- {action: man-the-border, pick: {power: 25}}
- {action: man-the-border, pick: {power: 75}}
