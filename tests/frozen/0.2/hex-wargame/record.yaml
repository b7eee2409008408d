record: 1
target: .
moves:
- {action: move, pick: {u: Inf5, h: 0303}}
- {action: move, pick: {u: Inf9, h: 0305}}
- {action: move, pick: {u: Inf9, h: 0204}}
- {action: move, pick: {u: Inf9, h: 0104}}
- {action: move, pick: {u: Pz24, h: 0307}}
- {action: move, pick: {u: Pz41, h: 0304}}
- {action: move, pick: {u: Pz24, h: 0406}}
- {action: move, pick: {u: Inf7, h: 0106}}
- {action: move, pick: {u: Inf5, h: 0403}}
- {action: move, pick: {u: Inf9, h: 0203}}
- {action: move, pick: {u: Inf7, h: 0107}}
- {action: move, pick: {u: Pz46, h: 0204}}
- {action: move, pick: {u: Pz46, h: 0104}}
- {action: move, pick: {u: Pz41, h: 0303}}
- {action: move, pick: {u: Inf7, h: 0106}}
- {action: move, pick: {u: Pz41, h: 0202}}
