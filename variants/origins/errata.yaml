format: 1
title: Origins of World War II, with errata and stand-in charts
extends: rulebook.yaml

remove: [readings.halving]

tables:
  decisive_needs[Area]:
    rows: {Poland: Control, Romania: Control, Baltic States: Control, Britain: Understanding, France: Understanding}
    default: Nothing

define:
  halved_loss(x): rounded(x / 2) # halve first, and round once
  is_second(n): n != Germany and all(score(n) >= score(m) for m in Nation if m != Germany)

rules:
  equal-forces:
    text: Between equal forces nobody wins, and nobody loses anything.
    for: {side: Side}
    when: by_formula and larger == smaller
    set: {"loss[side]": 0}
  lone-pf:
    text: A PF that stands alone is never eliminated, not even on turns 1 and 2.
    for: {side: Side}
    when: loses(side) and smaller == 1
    set: {"loss[side]": 0}
    overrides: [loser-loss, early-loser]
  runner-up:
    text: If the war starts, the next highest score wins. A tie goes to whoever places first on turn 6.
    for: {k: Seat}
    when: war and is_second(order_of_play[k]) and not any(is_second(order_of_play[j]) for j in Seat if j < k)
    set: {winner: "order_of_play[k]"}

scenes:
  peeking:
    extends: peeking
    rules:
      own-space:
        text: As an exception, looking at a rival's PFs that lie in your own space costs nothing.
        when: in_own_space
        set: {loses_pfs: false}
        overrides: [peeking-penalty]
