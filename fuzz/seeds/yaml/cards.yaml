title: A deck
cards:
  A: &a {cost: 1, tags: [x, y]}
  B: {<<: *a, cost: 1/2}
  C: {cost: ~}
