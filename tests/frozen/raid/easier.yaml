format: 1
extends: rulebook.yaml
tables:
  needs[Place]: {rows: {Hut: 3, Fort: 5}}
rules:
  1.2: {require: load <= 5}
