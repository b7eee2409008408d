record: 1
target: origins-marvin
moves:
- {action: place, pick: {area: USA, count: 1}}
- {action: place, pick: {area: USA, count: 2}}
- {action: place, pick: {area: Austria, count: 3}}
- {action: place, pick: {area: France, count: 2}}
- {action: place, pick: {area: Austria, count: 1}}
- {action: place, pick: {area: Italy, count: 8}}
- {action: place, pick: {area: Rhineland, count: 4}}
- {action: place, pick: {area: Italy, count: 2}}
