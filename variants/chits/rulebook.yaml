# The text as it is written. Its rules are in the files that this one extends; here is what we ask of them.
format: 1
title: Pre-war event chits
extends: scenes.yaml

define:
  naval_chit_played: any(played[c] for c in Naval)
  wiped_out(side): not any(in_effect(c) for c in Chit if owner(c) == side)

outcomes:
  # Views of a set-up, to count over.
  allied_play[Allied]: {type: bool, default: played}
  central_play[Central]: {type: bool, default: played}
  left_in_effect[chit in Chit]: {type: bool, default: in_effect(chit)}

claims:
  # Choosing. A set-up is one legal play for each side.
  ten-chits-a-side: {always: len(Allied) == len(Central) == 10}
  allied-plays: {count: true, over: [allied_play], expect: 52}
  central-plays: {count: true, over: [central_play], expect: 48}
  setups: {count: true, over: [played], expect: 2496}

  # Cancelling
  setups-with-cancellation:
    count: any(cancelled(c) for c in Chit)
    over: [played]
    expect: 409
  distinct-results:
    text: The different sets of chits that can be left in effect.
    count: true
    over: [left_in_effect]
    expect: 2110
  cancel-order-never-matters:
    text: No chit both cancels and is cancelled. The tables allow such chains, but the bans keep them out of play.
    never: any(cancelled(a) and played[b] for a in Chit for b in Chit if beats(a, b))
  cancellations-printed-on-the-victim-only:
    text: A7 does not mention that it cancels C7.
    values: sum(yields_to[a, b] and not cancels[b, a] for a in Chit for b in Chit)
    expect: [1]
  a-side-can-be-left-with-nothing:
    text: No redraw is given for this.
    possible: wiped_out(Allies) or wiped_out(CentralPowers)

  # Effects that agree
  bef-arrival-never-conflicts:
    text: Five chits move the BEF, and each pair of them is banned or cancelled.
    always: defined(bef_arrival)
  belgium-never-conflicts:
    always: defined(belgium) and all(defined(may_set_up_in_belgium[side]) for side in Side)
  holland-goes-with-albert: {possible: in_effect(C5) and in_effect(C6)}
  victory-conditions-never-conflict: {always: defined(victory)}
  fisher-lands-in-the-baltic: {always: bef_arrival == Baltic, given: in_effect(A7)}
  allies-place-a-delayed-bef: {always: bef_placed_by == Allies, given: in_effect(C7)}

  # Effects that do not
  setups-with-two-jutlands: {count: not defined(jutland), over: [played], expect: 48}
  setups-with-a-units-kept-and-removed:
    count: not defined(turn_a_units[Germany])
    over: [played]
    expect: 52
  setups-with-two-us-entries: {count: not defined(us_entry), over: [played], expect: 90}
  setups-paying-twice:
    text: C3 can take its 16 factors from the very units that C5 removes.
    count: >
      factors_in_dead_pile > 0 and turn_a_units[Germany] == Removed
      and german_a_units == the_same and dead_pile_source == a_or_e
    over: [played]
    expect: 52
  setups-with-a-useless-jutland-modifier:
    text: A7 leaves no battle for C3 or C4 to modify.
    count: any(jutland_modifier[side] != 0 for side in Side) and jutland == NoBattle
    over: [played]
    expect: 112
  goeben-delays-units-that-exist:
    never: african_army == TurnB and turn_a_units[France] == Removed

  # The Fisher roll
  fisher-mean:
    mean: fisher_losses
    given: in_effect(A7) and not naval_chit_played
    expect: 4
  fisher-mean-with-a-small-navy:
    mean: fisher_losses
    given: in_effect(A7) and in_effect(C2)
    expect: 2
  fisher-mean-with-more-uboats:
    mean: fisher_losses
    given: in_effect(A7) and in_effect(C4)
    expect: 6
  setups-with-a-cancelled-fisher: {count: cancelled(A7), over: [played], expect: 56}
  setups-with-a-cancelled-fisher-modified:
    count: cancelled(A7) and naval_chit_played
    over: [played]
    expect: 24
  points-at-stake-for-moltke:
    text: A cancelled Fisher's Gambit may still pay 6 of the 8 points that C10 needs.
    min: fisher_losses
    given: cancelled(A7) and (played[C3] or played[C4])
    expect: 6

  # Hands of three
  allied-hands-with-no-pair: {in: hands, count: legal_pairs(Allies) == 0, over: [allied_hand], expect: 1}
  central-hands-with-no-pair: {in: hands, count: legal_pairs(CentralPowers) == 0, over: [central_hand], expect: 1}
  the-allied-hand-with-no-pair:
    in: hands
    always: held(A5) and held(A6) and held(A7)
    given: legal_pairs(Allies) == 0
  the-central-hand-with-no-pair:
    in: hands
    always: held(C2) and held(C3) and held(C4)
    given: legal_pairs(CentralPowers) == 0
  naval-chit-in-hand: {in: hands, odds: any(held(c) for c in Naval), expect: 17/24}

  # U-boats and Roosevelt
  roosevelt-odds:
    in: uboats
    odds: uboat_roll >= 4
    given: in_effect(A10) and not in_effect(C4)
    expect: 1/2
  roosevelt-odds-with-more-uboats:
    in: uboats
    odds: uboat_roll >= 4
    given: in_effect(A10) and in_effect(C4)
    expect: 11/12
  entry-on-i-means-victory-by-r:
    in: campaign
    values: allied_deadline
    given: early_entry and us_enters_on == 9
    expect: [18]
  no-deadline-without-an-early-entry: {in: campaign, never: defined(allied_deadline) and not early_entry}

  # Later in the campaign
  baltic-and-straits-add-up: {in: campaign, possible: baltic_rps == 6 and turkey_held_back}
  least-points-for-moltke:
    in: campaign
    min: central_points
    given: victory == EasternPeace and winner == CentralPowers
    expect: 8

known:
  bans-on-one-chit-only:
    code: one-way
    subjects: [banned]
    reason: Seven of the ten bans are printed on only one of their two chits. C2's list looks complete and omits C7.
  jutland-void-and-won:
    code: conflict
    rules: [A7, C2]
    subjects: [jutland]
    reason: The text provides for this pair, yet one chit voids the battle and the other has Britain win it.
  a-units-kept-and-removed:
    code: conflict
    rules: [C2-units, C5-units]
    subjects: [turn_a_units]
    reason: C2 puts Germany's Turn A units on the map, and C5 takes them out of the game.
  two-us-entries:
    code: conflict
    rules: [A10, C6-entry]
    subjects: [us_entry]
    reason: C10 moves the marker to P and cancels A10. C6 makes the same move and leaves A10 standing.
  points-for-a-cancelled-fisher:
    code: gap
    subjects: [fisher_points_paid]
    reason: The roll is made on playing A7, and nothing says whether it is paid once C10 has cancelled the chit.
