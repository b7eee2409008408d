record: 1
target: origins-weimar
moves:
- {action: place, pick: {area: Rhineland, count: 1}}
- {action: finish}
- {action: place, pick: {area: USA, count: 4}}
- {action: place, pick: {area: USA, count: 2}}
- {action: place, pick: {area: Austria, count: 3}}
- {action: place, pick: {area: France, count: 2}}
- {action: place, pick: {area: Austria, count: 1}}
- {action: place, pick: {area: Romania, count: 4}}
