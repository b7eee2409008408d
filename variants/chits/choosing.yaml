# The twenty chits: which may be played together, and which cancel which.
format: 1

sets:
  Side: [Allies, CentralPowers]
  Allied: [A1, A2, A3, A4, A5, A6, A7, A8, A9, A10]
  Central: [C1, C2, C3, C4, C5, C6, C7, C8, C9, C10]
  Chit: [A1, A2, A3, A4, A5, A6, A7, A8, A9, A10, C1, C2, C3, C4, C5, C6, C7, C8, C9, C10]
  Naval: [C2, C3, C4]

# Each row holds what is printed on that chit, and no more.
tables:
  banned[Chit, Chit]:
    symmetric: true
    default: false
    rows:
      A6: {A5: true}
      A7: {A5: true, A6: true}
      C2: {C3: true, C4: true}
      C3: {C2: true, C4: true}
      C4: {C2: true, C3: true}
      C7: {C2: true}
      C10: {C5: true, C6: true, C7: true}
  cancels[Chit, Chit]:
    default: false
    rows:
      C7: {A5: true, A6: true}
      C10: {A5: true, A6: true, A7: true, A10: true}
  yields_to[Chit, Chit]:
    default: false
    rows:
      C7: {A7: true}

choices:
  full_campaign: bool
  all_agree: bool
  played[Chit]: bool

define:
  owner(chit): Allies if chit in Allied else CentralPowers
  beats(chit, other): cancels[chit, other] or yields_to[other, chit]
  cancelled(chit): played[chit] and any(played[c] for c in Chit if beats(c, chit))
  in_effect(chit): played[chit] and not cancelled(chit)

rules:
  consent:
    text: The chits are for the full campaign only, and only if every player wants them.
    cite: "21.1"
    require: full_campaign and all_agree
  one-or-two:
    text: Each side plays one chit or two.
    cite: "21.2"
    for: {side: Side}
    require: 1 <= sum(played[c] for c in Chit if owner(c) == side) <= 2
  bans:
    text: Two chits cannot both be played if either one bans the other.
    cite: "21.2"
    for: {chit: Chit}
    when: played[chit]
    require: not any(banned[chit, other] and played[other] for other in Chit)
