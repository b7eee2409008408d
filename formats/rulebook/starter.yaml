# A starter rulebook. Run `ruleproof check .` in this folder, change a number, and run it again.
format: 1
title: Packing for the expedition

# The things in your game.
sets:
  Gear: [Rope, Lamp, Tent, Map, Axe]

# Printed numbers. A table can also come from a spreadsheet, with `file: weights.csv`.
tables:
  weight[Gear]:
    rows: {Rope: 2, Lamp: 1, Tent: 4, Map: 1, Axe: 3}

# What players decide before play: here, true or false for each piece of gear.
choices:
  packed[Gear]: bool

# What is rolled once they have decided.
dice:
  weather: d6

# Your own words for things, in Python's syntax.
define:
  load: sum(weight[gear] for gear in Gear if packed[gear])
  storm: weather >= 5

# Values that rules set. Every situation needs exactly one, or `check` says so.
outcomes:
  journey: {type: [Lost, Slow, Swift], default: Slow}

# Use your own rule numbers. A rule either requires something of the choices or sets an outcome.
rules:
  1.1:
    text: Carry no more than 7.
    require: load <= 7
  1.2:
    text: A tent needs rope.
    when: packed[Tent]
    require: packed[Rope]
  2.1:
    text: With a map and a light load, the journey is swift.
    when: packed[Map] and load <= 4
    set: {journey: Swift}
  2.2:
    text: In a storm, a party without a tent is lost.
    when: storm and not packed[Tent]
    set: {journey: Lost}
    overrides: [2.1]  # Take this line out to see a conflict.

# What you believe, or want to know. Each is proved over every situation.
claims:
  no-tent-with-axe:
    never: packed[Tent] and packed[Axe]
  ways-to-pack:
    count: true
    over: [packed]
  most-pieces:
    max: sum(packed[gear] for gear in Gear)
    expect: 4
  best-chance-of-a-swift-journey:
    odds: journey == Swift

# Next, try:
#   ruleproof why . "packed[Tent] and packed[Axe]"
#   ruleproof combos . packed
#   ruleproof ask . --max load --given "journey == Swift"
