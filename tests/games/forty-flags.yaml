format: 1
title: Forty flags in 76 months

sets:
  Flag: 1..40

state:
  month: 1..76 = 1
  flag[Flag]: bool = false
  acted: bool = false
  gold: 0..400 = 0
  alarm: bool = false

define:
  raised: sum(flag[f] for f in Flag)

actions:
  raise:
    text: One flag a month, for two gold. Flags come in chains of five.
    pick: {f: Flag}
    when: not acted and not flag[f] and gold >= 2 and (f % 5 == 1 or flag[f - 1])
    do: |
      flag[f] = true
      acted = true
      gold -= 2
  next-month:
    roll: {income: d3}
    do: |
      month += 1
      gold += income
      acted = false

triggers:
  sound-alarm:
    when: flag[20] and flag[40] and month >= 70 and not alarm
    do: alarm = true

end: month == 76

claims:
  chains-hold: {never: "flag[40] and not flag[36]"}
  one-a-month: {always: raised < month}
  no-early-alarm: {never: alarm and month < 70}
  late-alarm: {possible: alarm}
  all-of-them: {possible: raised == 40}
  no-chain-by-may: {never: "flag[5] and month <= 5"}
  richest: {max: gold, expect: 225}
  flags-in-the-first-year: {max: raised, given: month <= 12, expect: 11}
  first-alarm: {min: month, given: alarm, expect: 70}
  first-months: {values: raised, given: month <= 3, expect: [0, 1, 2]}
  flags-stay-up: {never: "ever(flag[7]) and not flag[7]"}
