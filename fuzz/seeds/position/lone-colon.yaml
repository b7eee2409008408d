scene: short
readings: {edition: second}
open: [size]
: [A, B]
readings: {edition: second}
coins: [size]
: