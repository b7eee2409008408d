# Section 21.2 with its secrets: each side draws and commits unseen, and only a naval chit is announced.
format: 1
title: Pre-war event chits, drawn and committed in secret
extends: procedure.yaml

parameters:
  baltic_worth: 5 # A STAND-IN: the victory points that Fisher's Gambit is worth to the Allies, if it stands

hidden:
  hand[chit]: {seen_by: owner(chit)}
  played[chit]:
    text: Chits are shown once both sides have committed. A naval chit is announced at once.
    cite: 21.2, and 21.14 to 21.16
    seen_by: owner(chit)
    unless: step >= Reveal or chit in Naval

define:
  gambit_gain: baltic_worth - fisher_losses if in_effect(A7) else 0
  payoff(side): gambit_gain if side == Allies else -gambit_gain

actions:
  draw:
    text: Draw three of your side's ten chits, and show them to nobody.
    cite: "21.2"
    when: step == Draw
    roll: {drawn: {draw: 3, from: 1..10}}
    secret: [drawn]
    do: |
      for chit in Chit:
          hand[chit] = owner(chit) == acting and number[chit] in drawn
      step = Commit
  commit:
    text: Commit, unseen, two chits that go together, or one, by naming it twice. The rest go back.
    cite: "21.2"
    by: acting
    pick: {first: Chit, second: Chit}
    secret: [first, second]
    when: step == Commit and hand[first] and hand[second] and first <= second and not banned[first, second]
    do: |
      played[first] = true
      played[second] = true
      for chit in Chit:
          hand[chit] = false
      step = Draw if acting == commits_first else Reveal
      acting = Allies if acting == CentralPowers else CentralPowers

claims:
  announcing-c2-rules-out-c7:
    text: The announcement tells more than it says. After C2 the Allies know that no C7 will cancel A5 or A6.
    given: step == Commit and acting == Allies and played[C2]
    never: played[C7]
  announcement-never-rules-out-moltke:
    text: Whatever is announced, C10 may be waiting to cancel Fisher's Gambit.
    for: {naval: Naval}
    possible: step == Commit and acting == Allies and played[naval] and played[C10]
  gambit-worth:
    text: What the Allies can make of Fisher's Gambit. If they commit before the announcement, it is nothing.
    mean: gambit_gain
    player: Allies
    expect: 7/80
