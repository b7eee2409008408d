# What the text promises, and what it lets happen.
format: 1

claims:
  # Promises, over every way that the 76 months can go
  eastern-blitz-needs-paris:
    always: ever(holder[Paris] == Germany) or card[VichyRegime] == Played
    given: card[EasternBlitz] == Played
  all-awake-for-the-eastern-blitz: {always: all_awake, given: "card[EasternBlitz] == Played"}
  sleepers-wait-for-paris:
    text: Three of the players get no move at all while Paris holds.
    never: mover in (Soviets, Japan, China) and not paris_has_fallen
  western-blitz-waits-for-april: {never: "card[WesternBlitz] != Undealt and turn < turn_of(1940, 4)"}
  italy-follows-lille: {always: "side[Italy] == Germany", given: "holder[Lille] == Germany"}
  vichy-within-four-turns: {never: "card[VichyRegime] == Held and paris_turns >= 4"}
  vichy-leaves-paris-german: {never: "holder[Paris] == Vichy"}
  a-breach-costs-the-blitz: {never: "war[Eastern] and card[EasternBlitz] == Held"}
  minors-are-in-by-1942:
    always: side[AxisMinors] == Germany and side[Balkans] == West
    given: year >= 1942 or war[Eastern]
  ignored-embargo-ends-in-chinas-win:
    text: Japan has six turns. If a seventh begins, the game is over and China has won it.
    always: game_over and winner == China
    given: embargo_turn == 7
  embargo-doubles-supply: {always: "supply_cost[Japan] == 2 * supply_cost[Germany]", given: embargo}
  war-lifts-the-embargo: {never: "embargo and war[Pacific]"}
  us-mobilises-in-order: {never: "side[US25] == West and side[US13] != West or side[US13] == West and not us_at_war"}
  invasion-mobilises-everything: {always: "all(side[stage] == West for stage in Stage)", given: us_invaded}
  no-soviet-aid-in-winter: {never: "aided[Soviets] and month in (12, 1, 2)"}
  no-partisans-before-the-us: {never: partisans_rise and not us_at_war}
  one-winner-in-play: {never: game_over and winners > 1}

  # What it forgot
  china-can-win-without-korea:
    text: The embargo is a second way for China to win, and the list of victories does not have it.
    possible: japan_gave_in and not has_won(China)
  nobody-may-win: {possible: out_of_time and winners == 0}
  indochina-needs-vichy:
    text: If the card lapses, Japan never gets Indochina.
    never: side[Indochina] == Japan and card[VichyRegime] != Played
  lend-lease-needs-vichy:
    text: Nor does Boston join before the US itself.
    never: side[Boston] == West and card[VichyRegime] != Played and not us_at_war
  vichy-clock-survives-losing-paris:
    possible: paris_turns > 0 and mover == West and holder[Paris] == West
  syria-is-never-vichys:
    text: Yet the West takes it when Vichy is attacked.
    never: side[Syria] == Vichy
  east-indies-given-twice:
    text: The Pacific Blitz hands the US islands that the West may already hold.
    possible: card[PacificBlitz] == Held and side[EastIndies] == West
  offensive-forced-during-the-embargo:
    text: Nothing says whether this restarts the clock.
    possible: embargo and may_play(Germany, EasternBlitz)
  offensive-forced-with-the-us-at-war:
    possible: war[Pacific] and may_play(Germany, EasternBlitz)
  turkey-can-change-sides:
    in: turkey
    possible: ever(side[Turkey] == Soviets) and side[Turkey] == Germany
  turkey-can-join-a-sleeper: {in: turkey, possible: "side[Turkey] == Soviets and not all_awake"}
  aid-can-cross-snow: {possible: "aided[Soviets] and snow"}
  lend-lease-does-not-double-the-soviets: {never: soviets_doubled and not us_at_war}

  # The garrison
  least-garrison-1941:
    text: Against 100 Soviet power, with the US at peace.
    in: border
    min: garrison
    given: year == 1941 and soviet_forward == 100 and not us_at_war and not breach
    expect: 51
  least-garrison-1942-with-the-us-at-war:
    in: border
    min: garrison
    given: year == 1942 and soviet_forward == 100 and us_at_war and not breach
    expect: 201
  a-ratio-at-the-limit-fails:
    in: border
    always: breach
    given: pact_binds and garrison > 0 and soviet_threat == garrison_limit * garrison
  last-month: {in: border, max: 100 * year + month, expect: 194512}

  # Surprise
  shares-with-no-surprise:
    in: barbarossa
    always: defined(surprise) == (4 * soviet_forward != 3 * west_of_the_urals)
  eighty-of-a-hundred-is-a-minor-surprise:
    in: barbarossa
    always: defined(surprise) and surprise == Minor
    given: soviet_forward == 80 and soviet_rear == 20 and soviet_beyond_urals == 100

  # Victory
  most-winners-at-once: {in: final, max: winners, expect: 3}
  two-cannot-win-in-one-month: {in: last-month, never: game_over and winners > 1}
  china-and-japan-never-both-win: {in: final, never: has_won(China) and has_won(Japan)}

  # The neutrals and the weather
  turkey-always-has-a-reply: {in: neutrals, always: defined(turkey_joins), given: "attacker[Turkey] != Nobody"}
  attackers-that-spain-ignores:
    in: neutrals
    values: attacker[Spain]
    given: attacker[Spain] != Nobody and not defined(spain_joins)
    expect: [Germany]
  turkey-within-six-rounds: {in: dice-alone, odds: "side[Turkey] == Germany", player: Germany, expect: 468559/1000000}
  spain-within-six-rounds: {in: dice-alone, odds: "side[Spain] == Germany", player: Germany, expect: 468559/1000000}
  snow-in-march: {in: dice-alone, odds: snow and month == 3, player: Germany, expect: 1/2}
  snow-all-winter: {in: dice-alone, always: snow, given: "month in (12, 1, 2)"}
  worst-snow: {in: dice-alone, max: snow_readiness_loss, expect: 25}

  # Manpower and production
  manpower-turns-at-200:
    text: The turns for which Germany can build 200 units each, income first.
    in: manpower
    max: full_turns
    given: orders == 200 and not regime_bonus
    expect: 50
  manpower-lasts-into-1944:
    text: The text says so, but the fiftieth turn is October 1943.
    in: manpower
    possible: full_turns >= turn_of(1944, 1)
    given: orders == 200 and not regime_bonus
    expect: false
  the-bonus-sustains-200: {in: manpower, never: warned, given: orders == 200 and regime_bonus}
  factory-payback-months: {in: production, max: factory_price / output, given: site == Factory, expect: 15}
  hex-values: {in: production, values: victory_points, expect: [0, 2, 4, 8, 16]}
  ten-tracks-of-four-levels: {in: production, always: len(Track) == 10 and len(Level) == 4}

  # Payments, partisans and options
  aid-for-five-losses: {in: payments, max: technical_aid, given: chinese_losses == 5, expect: 2}
  treaty-payments: {in: payments, values: treaty_payment, expect: [0, 20]}
  a-paid-up-treaty-always-holds: {in: payments, always: treaty_payment == 20, given: points_in_hand >= 20}
  partisan-odds: {in: partisans, odds: new_partisans == 5, expect: 1/100}
  partisan-commanders: {in: partisans, values: commander, given: new_partisans > 0, expect: [West, Soviets, China]}
  special-units-are-exclusive:
    in: options
    for: {unit: Special}
    always: sum(may_build[regime, unit] for regime in Regime) == special_units
