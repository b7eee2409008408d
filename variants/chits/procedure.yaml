# Section 21.2 as play. `played` and the die become state, and every effect follows them, as the errata have it.
format: 1
title: Pre-war event chits, from the draw to the roll
extends: errata.yaml
remove: [scenes, claims, rules.one-or-two, rules.bans]

tables:
  number[Chit]:
    rows: {A1: 1, A2: 2, A3: 3, A4: 4, A5: 5, A6: 6, A7: 7, A8: 8, A9: 9, A10: 10,
           C1: 1, C2: 2, C3: 3, C4: 4, C5: 5, C6: 6, C7: 7, C8: 8, C9: 9, C10: 10}

readings:
  commits_first:
    text: No order is set for committing, though a naval chit must be announced before the Allies choose.
    options: [CentralPowers, Allies]

state:
  step: {type: [Draw, Commit, Reveal, Cancel, Roll, Done], start: Draw}
  acting: Side = commits_first
  hand[Chit]: bool = false
  played[Chit]: bool = false
  announced: bool = false
  struck[Chit]: bool = false
  fisher_die: d6 = 1

define:
  standing(chit): played[chit] and not struck[chit]
  can_strike(chit, other): standing(chit) and standing(other) and beats(chit, other)

actions:
  draw:
    text: Draw three of your side's ten chits.
    cite: "21.2"
    told: draw three chits
    when: step == Draw
    roll: {drawn: {draw: 3, from: 1..10}}
    do: |
      for chit in Chit:
          hand[chit] = owner(chit) == acting and number[chit] in drawn
      step = Commit
  commit:
    text: Commit two chits that go together, or one, by naming it twice. The rest go back.
    cite: "21.2"
    told:
      commit {first} alone: first == second
      commit {first} and {second}: otherwise
    by: acting
    pick: {first: Chit, second: Chit}
    when: step == Commit and hand[first] and hand[second] and first <= second and not banned[first, second]
    do: |
      played[first] = true
      played[second] = true
      for chit in Chit:
          hand[chit] = false
      step = Draw if acting == commits_first else Reveal
      acting = Allies if acting == CentralPowers else CentralPowers
  cancel:
    text: A chit that still stands strikes out one that it cancels, in any order.
    cite: "21.2"
    told: strike out {other} with {chit}
    pick: {chit: Chit, other: Chit}
    when: step == Cancel and can_strike(chit, other)
    do: struck[other] = true
  roll:
    text: The Allies roll for Fisher's Gambit.
    cite: "21.9"
    told: roll for Fisher's Gambit
    when: step == Roll
    roll: {die: d6}
    do: |
      fisher_die = die
      step = Done

triggers:
  announce:
    text: The Central Powers announce a naval chit as soon as they commit it.
    cite: 21.14 to 21.16
    when: not announced and any(played[c] for c in Naval)
    do: announced = true
  reveal:
    text: Both sides show what they have committed.
    cite: "21.2"
    when: step == Reveal
    do: step = Cancel
  all-cancelled:
    when: step == Cancel and not any(can_strike(a, b) for a in Chit if played[a] for b in Chit)
    do: step = Roll if played[A7] else Done

end: step == Done

claims:
  every-hand-has-a-play:
    always: any(hand[c] and not banned[c, c] for c in Chit)
    given: step == Commit
  play-reaches-every-setup: {count: true, over: [played], at: end, expect: 2496}
  any-order-of-cancelling-ends-alike:
    always: all(standing(c) == in_effect(c) for c in Chit)
    at: end
  allies-choose-after-the-announcement:
    given: step == Commit and acting == Allies
    always: any(played[c] for c in Central) and announced == naval_chit_played
