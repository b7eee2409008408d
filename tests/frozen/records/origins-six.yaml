record: 1
target: origins-six
moves:
- {action: place, pick: {area: USA, count: 1}}
- {action: place, pick: {area: USA, count: 2}}
- {action: place, pick: {area: Austria, count: 4}}
- {action: place, pick: {area: Czechoslovakia, count: 1}}
- {action: place, pick: {area: Austria, count: 8}}
- {action: place, pick: {area: Italy, count: 8}}
- {action: place, pick: {area: Rhineland, count: 4}}
- {action: place, pick: {area: Italy, count: 2}}
