raiders: 1
packed: [Torch]
held: [Hut]
