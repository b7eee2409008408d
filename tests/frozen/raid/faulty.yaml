format: 1
extends: rulebook.yaml
state: {left: 1..3 = raiders}
