format: 1

claims:
  # Scenarios
  scenario-starts-have-setup:
    text: Each scenario starts at the Dawn of Time, or in a year that has a board set-up.
    in: charts
    for: {n: Scenario}
    always: from_the_dawn[n] or first_year[n] in Setup
  every-setup-is-used:
    in: charts
    for: {start: Setup}
    always: any(first_year[n] == start for n in Scenario)
  scenarios-give-card-setup:
    text: Each scenario is said to give its card set-up.
    in: charts
    for: {n: Scenario}
    always: printed_shift[n] > 0
    expect: false
  seats-and-hours-never-fall:
    in: charts
    for: {n: 2..11}
    always: most_players[n - 1] <= most_players[n] and minutes[n - 1] <= minutes[n]
  wider-scenarios-are-longer:
    text: A scenario that contains another takes longer, and seats at least as many.
    in: charts
    always: >
      all(minutes[m] > minutes[n] and most_players[m] >= most_players[n] for m in Scenario for n in Scenario
          if m != n and first_year[m] <= first_year[n] and last_year[n] <= last_year[m])

  # The board
  elam-borders-zagros:
    text: Elam is cut from Zagros, which is not among its neighbours.
    in: charts
    always: adjacent(Elam, Zagros)
    expect: false
  indian-plus-reaches-the-red-sea:
    in: charts
    always: >
      all(may_sail(e, "Red Sea") and may_sail(e, "Arabian Sea") for e in Empire if navigation[e, "Indian Ocean"] ==
      plus)
  lands-in-europe: {in: charts, max: "sum(in_region(Europe, s) for s in Land)", expect: 23}
  lands-in-india: {in: charts, max: "sum(in_region(India, s) for s in Land)", expect: 9}

  # Combat and recruitment
  two-armies-take-a-city:
    in: siege
    given: attackers == 2 and defenders == 1 and walls == none and site == city
    odds: is_taken
    expect: 3518875/5038848
  at-least-one-army: {in: recruiting, min: "recruits(empire, modified_roll)", expect: 1}
  a-seven-adds-one-army:
    in: recruiting
    always: recruits(empire, 7) == recruits(empire, 6) + 1
  a-low-roll-can-cost-an-army:
    in: recruiting
    possible: modified_roll < 1 and recruits(empire, modified_roll) < recruits(empire, 1)

  # The shuffle and the openings
  piles-keep-their-size:
    in: shuffle
    at: end
    for: {age: Epoch}
    always: sum(pile[e] == age for e in Empire) == 2
  a-card-can-drift-to-the-top:
    text: A card of the last epoch can end in the first pile.
    in: shuffle
    at: end
    possible: pile[6] == I
  a-first-card-stays: {in: shuffle, odds: "pile[1] == I", expect: 2/3}
  first-four-are-dealt:
    text: Empires 1 to 4 play first at the Dawn of Time, but they need not be dealt.
    in: dawn
    odds: all(dealt[n] for n in range(1, 5))
    expect: 14/55

  # The deal
  deal-can-deadlock:
    text: Between epochs a card can be drawn that may be neither kept, given, discarded nor passed.
    in: deal
    possible: is_deadlocked and occasion == between_epochs
  deals-are-as-assumed:
    text: What the scene any-deal takes for granted is true in play.
    in: deal
    always: implies(card_is_up, is_as_play_leaves_it)
  ordinary-deal-never-deadlocks:
    text: After an ordinary turn, with 3 to 20 players, something can always be done with the card.
    in: any-deal
    given: occasion == after_a_turn
    never: is_deadlocked
  opening-never-deadlocks:
    in: any-deal
    given: occasion == opening
    never: is_deadlocked
  weakest-can-always-open-the-round:
    text: The weakest player must open the round between epochs, even straight after distributing a card.
    in: any-deal
    given: occasion == between_epochs
    never: must_pass
  nobody-passes-to-himself:
    in: any-deal
    never: may_pass and distributor == last_mover
  late-hands-never-grow:
    in: late-deal
    max: sum(hand[p] for p in Player)
    expect: 3
  late-hands-can-run-dry:
    text: After the fourth round between epochs, discards can empty every hand. Then nobody plays, so nobody draws.
    in: late-deal
    possible: occasion == no_deal and all(hand[p] == 0 for p in Player)

  # Revolts and scoring
  a-revolt-hits-a-largest-empire:
    in: revolt
    given: defined(revolt_target)
    always: all(share_of(revolt_target) > share_of(e) for e in Empire if e != revolt_target)
  exactly-100-is-no-lap:
    in: epoch-end
    given: all(vp[1] - vp[q] == 100 for q in Player if q != 1)
    max: laps(1)
    expect: 0
  third-with-no-points:
    text: The epoch points of the last of three players, on 10, 5 and 0.
    in: epoch-end
    given: players == 3 and vp[1] == 10 and vp[2] == 5 and vp[3] == 0
    max: award(3, place_points[3])
    expect: 0
