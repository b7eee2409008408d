# The whole game under Dave Slick's tournament rules: inverted counters, blanks, and conflicts by table.
# To play a scenario so, extend its errata and then this file.
format: 1
title: Origins of World War II, the hidden-placement tournament, with stand-in charts
extends: errata.yaml
remove: [scenes, claims, readings.conflicts, readings.last_pf, rules.winner-loss, rules.loser-loss,
         rules.early-winner, rules.early-loser, rules.lone-pf, rules.equal-forces]

add:
  sets: {Phase: [AttackerShows, DefenderShows]}

state:
  inverted[Nation, Area]: Stack = 0 # the counters that all can see there, blanks among them
  blanks[Nation, Area]: 0..4 = 0
  spare_blanks[Nation]: 0..4 = 4
  # False once a stack has been seen to hold no PF.
  may_hold_pfs[Nation, Area]: bool = false
  # Of the conflict at hand.
  exposed[Side]: Stack = 0
  contested: Area = USA
  defender: Nation = USA

hidden:
  pf[n, a]: {seen_by: n}
  blanks[n, a]: {seen_by: n}
  spare_blanks[n]: {seen_by: n}
  in_hand: {seen_by: mover}

define:
  by_table: true
  is_clear(n, a): not any(may_hold_pfs[m, a] for m in Nation if m != n)
  showing: mover if phase == AttackerShows else defender
  is_superior(side): force[Defender] == 0 or (odds >= 5 if side == Attacker else odds <= -4)
  # The fewest PFs that give the same column, or the same automatic result.
  proof(side): >
    (1 if side == Attacker else 0) if force[Defender] == 0
    else min(odds, 6) * force[Defender] if side == Attacker
    else (min(-odds, 5) - 1) * force[Attacker] + 1

procedures:
  # The text gives no denominations, so PFs that have been handled go back as one counter.
  make_change(n, a): inverted[n, a] = blanks[n, a] + (pf[n, a] > 0)
  expose(n, a, side): |
    exposed[side] = proof(side) if is_superior(side) else force[side]
    if not is_superior(side) or casualties(side) > 0:
        make_change(n, a)
    may_hold_pfs[n, a] = pf[n, a] > 0
  pay(a, kind): |
    pf[mover, a] -= price(kind)
    make_change(mover, a)
    may_hold_pfs[mover, a] = inverted[mover, a] > 0

actions:
  place:
    text: A nation places one counter, inverted. All see where, and only its owner its worth. A count of 0 is a blank.
    cite: Part 4, tournament rules
    by: mover
    pick: {area: Area, count: 0..40}
    secret: [count]
    when: phase == Placement and count <= in_hand and (count > 0 or spare_blanks[mover] > 0) and not closed(area)
    do: |
      pf[mover, area] = min(pf[mover, area] + count, max(Stack))
      in_hand -= count
      if count == 0:
          spare_blanks[mover] -= 1
          blanks[mover, area] = min(blanks[mover, area] + 1, 4)
      inverted[mover, area] = min(inverted[mover, area] + 1, max(Stack))
      may_hold_pfs[mover, area] = true
  attack:
    text: >
      A stack with a real PF attacks an inverted one, once a turn. Both forces are turned up, and then down again.
      From 5-1 up and from 1-4 down, the stronger shows only enough to prove the odds.
    cite: Part 4, tournament rules
    by: mover
    pick: {area: Area, rival: Nation}
    when: >
      may_attack(rival, area) and may_hold_pfs[rival, area] and not attacked[rival, area]
      and (area == mover or not shielded[rival])
    roll: {face: d6}
    do: |
      open_conflict(area, pf[rival, area], face)
      pf[rival, area] = left(Defender)
      expose(mover, area, Attacker)
      expose(rival, area, Defender)
      close_conflict()
      attacked[rival, area] = true
      contested = area
      defender = rival
      phase = AttackerShows
  oust:
    text: >
      A nation attacks a rival's Understanding in its own home, which defends with the PFs that it cost.
      If that fails, the nation may not attack that rival abroad this turn.
    cite: Part 4, Rules Clarifications
    by: mover
    pick: {rival: Nation}
    when: may_attack(rival, mover) and counter[rival, mover] == Understanding and not shielded[rival]
    roll: {face: d6}
    do: |
      open_conflict(mover, price(Understanding), face)
      if left(Defender) == 0:
          counter[rival, mover] = Nothing
      else:
          shielded[rival] = true
      expose(mover, mover, Attacker)
      exposed[Defender] = force[Defender]
      close_conflict()
      contested = mover
      defender = mover # the rival's stack takes no part
      phase = AttackerShows
  show-blanks:
    text: Each side in a conflict may turn up blanks of its own there. Only those can be placed again.
    cite: Part 4, tournament rules
    by: showing
    pick: {count: 0..4}
    when: phase in [AttackerShows, DefenderShows] and count <= blanks[showing, contested]
    do: |
      blanks[showing, contested] -= count
      inverted[showing, contested] = max(inverted[showing, contested] - count, 0)
      spare_blanks[showing] = min(spare_blanks[showing] + count, 4)
      phase = DefenderShows if showing != defender else Attacks
      if phase == Attacks:
          exposed[Attacker] = 0
          exposed[Defender] = 0
  understand:
    text: Five PFs buy an Understanding, in an area that nobody controls.
    cite: Base game; Part 4, Rules Clarifications
    by: mover
    pick: {area: Area}
    when: phase == Attacks and pf[mover, area] >= price(Understanding) and has_room(mover, area, Understanding)
    do: |
      pay(area, Understanding)
      counter[mover, area] = Understanding
  control:
    text: Five PFs buy Control, for good, once every rival stack beside them has been seen to hold none.
    cite: Base game; Part 4, Rules Clarifications
    by: mover
    pick: {area: Area}
    when: >
      phase == Attacks and pf[mover, area] >= price(Control) and is_clear(mover, area)
      and has_room(mover, area, Control)
    do: |
      pay(area, Control)
      for n in Nation:
          if counter[n, area] == Understanding:
              counter[n, area] = Nothing
      counter[mover, area] = Control
  finish:
    text: A nation ends its placement or its attacks. PFs that it has not placed are lost, and nobody learns of that.
    cite: Base game
    by: mover
    when: phase in [Placement, Attacks]
    do: |
      for n in Nation:
          shielded[n] = false
          for a in Area:
              attacked[n, a] = false
      next_nation()
