# The smallest mends that leave no fault. They are suggestions, not the author's.
format: 1
title: Pre-war event chits, with errata
extends: rulebook.yaml

# Print each ban and each cancellation on both chits.
tables:
  banned[Chit, Chit]:
    symmetric: true
    default: false
    rows:
      A5: {A6: true, A7: true}
      A6: {A5: true, A7: true}
      A7: {A5: true, A6: true}
      C2: {C3: true, C4: true, C7: true}
      C3: {C2: true, C4: true}
      C4: {C2: true, C3: true}
      C5: {C10: true}
      C6: {C10: true}
      C7: {C2: true, C10: true}
      C10: {C5: true, C6: true, C7: true}
add:
  tables.cancels: {A7: {C7: true}}

sets:
  BalticPort: [Petrograd, Kronstadt, Tallinn, Riga, Libau, Konigsberg, Danzig, Stettin]

readings:
  no_placed: {options: [now_placed]}

rules:
  no-jutland:
    text: With the Grand Fleet in the Baltic there is no Jutland, whatever the size of the German navy.
    when: in_effect(A7) and in_effect(C2)
    set: {jutland: NoBattle}
    overrides: [C2]
  holland-costs-a-units:
    text: C5 removes Germany's Turn A units even if C2 would start them on the map.
    when: in_effect(C2) and in_effect(C5)
    set:
      turn_a_units[Germany]: Removed
    overrides: [C2-units]
  roosevelt-before-the-marker:
    text: C6 only moves the marker. An early U-boat roll still brings Roosevelt in.
    when: in_effect(A10) and in_effect(C6)
    set: {us_entry: AfterUboatRoll}
    overrides: [C6-entry]
  cancelled-fisher-is-free:
    text: A cancelled Fisher's Gambit costs no points.
    when: cancelled(A7)
    set: {fisher_points_paid: false}

claims:
  cancellations-printed-on-the-victim-only:
    values: sum(yields_to[a, b] and not cancels[b, a] for a in Chit for b in Chit)
    expect: [0]
  setups-with-two-jutlands: {count: not defined(jutland), over: [played], expect: 0}
  setups-with-a-units-kept-and-removed: {count: "not defined(turn_a_units[Germany])", over: [played], expect: 0}
  setups-with-two-us-entries: {count: not defined(us_entry), over: [played], expect: 0}
  points-at-stake-for-moltke: {never: cancelled(A7) and fisher_points_paid}
