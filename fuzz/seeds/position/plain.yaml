scene: short
readings: {edition: second}
held: [A, B]
Town: {A: {owner: Red, troops: 2}}
owner: {B: Blue, Old C: Red}
open: [size]
hand: [A, B]
coins: 3
