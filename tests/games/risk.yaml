format: 1
title: A battle in Risk, fought to the end
choices:
  attackers: 1..30
  defenders: 1..30
state:
  attacking: 0..30 = attackers
  defending: 0..30 = defenders
actions:
  fight:
    roll: {a: d6, b: d6, c: d6, x: d6, y: d6}
    do: |
      p = b if attacking >= 2 else 0
      q = c if attacking >= 3 else 0
      z = y if defending >= 2 else 0
      best = max(a, p, q)
      second = a + p + q - best - min(a, p, q)
      twice = attacking >= 2 and defending >= 2
      if best > max(x, z):
          defending -= 1
      else:
          attacking -= 1
      if twice:
          if second > min(x, z):
              defending -= 1
          else:
              attacking -= 1
end: attacking == 0 or defending == 0
claims:
  one-on-one: {odds: defending == 0, given: attackers == 1 and defenders == 1}
  five-on-five: {odds: defending == 0, given: attackers == 5 and defenders == 5}
  ten-on-ten: {odds: defending == 0, given: attackers == 10 and defenders == 10}
  thirty-on-thirty: {odds: defending == 0, given: attackers == 30 and defenders == 30}
