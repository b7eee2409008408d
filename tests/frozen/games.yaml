chits:
  ids:
    ? ''
    : rules: [consent, one-or-two, bans, A1, A2, A3, A3-belgium, A4, A5, A6, A7, A7-landing, A7-ports, A7-roll, A8, A9, A10,
        C1, C2, C2-units, C2-roll, C3, C3-roll, C4, C4-roll, C5, C5-units, C6, C6-entry, C6-ostend, C7, C8, C9, C10]
      claims: [ten-chits-a-side, allied-plays, central-plays, setups, setups-with-cancellation, distinct-results, cancel-order-never-matters,
        cancellations-printed-on-the-victim-only, a-side-can-be-left-with-nothing, bef-arrival-never-conflicts, belgium-never-conflicts,
        holland-goes-with-albert, victory-conditions-never-conflict, fisher-lands-in-the-baltic, allies-place-a-delayed-bef,
        setups-with-two-jutlands, setups-with-a-units-kept-and-removed, setups-with-two-us-entries, setups-paying-twice, setups-with-a-useless-jutland-modifier,
        goeben-delays-units-that-exist, fisher-mean, fisher-mean-with-a-small-navy, fisher-mean-with-more-uboats, setups-with-a-cancelled-fisher,
        setups-with-a-cancelled-fisher-modified, points-at-stake-for-moltke, allied-hands-with-no-pair, central-hands-with-no-pair,
        the-allied-hand-with-no-pair, the-central-hand-with-no-pair, naval-chit-in-hand, roosevelt-odds, roosevelt-odds-with-more-uboats,
        entry-on-i-means-victory-by-r, no-deadline-without-an-early-entry, baltic-and-straits-add-up, least-points-for-moltke]
    hands:
      rules: []
    uboats:
      rules: []
    campaign:
      rules: [A8-turkey, A9-italy, A10-entry, A10-deadline, C10-victory]
  readings:
    no_placed: [now_placed, not_placed]
    german_a_units: [the_same, another_group]
    dead_pile_source: [a_or_e, w_or_e]
    marker_on_p: [decides_entry, marker_only]
    uboat_fisher_losses: [as_printed, as_small_navy]
    small_navy_table: [replaces_floor, after_floor, before_floor]
    holland_removes: [german_units, all_units]
    delayed_bef_chooser: [Allies, CentralPowers]
    border_hexes: [french_side, both_sides]
    ostend_after_surrender: [open, closed]
    two_uboat_dice: [summed, either_die]
    roosevelt_deadline: [early_entry_only, any_entry]
  records: {chits.yaml: ended}
  positions: []
great-war:
  ids:
    ? ''
    : claims: [germany-first, germany-last, russia-last, netherlands-last, germany-not-last, everyone-moves, seven-in-the-cup,
        russia-max, manchu-max, netherlands-max, france-max, britain-max, united-states-max, germany-max, france-min, britain-min,
        germany-min, russia-swing, german-bonus-and-penalty, german-holdings-without-room]
    orders:
      rules: [mobilization, four-german-armies, manchu-at-home, manchu-ousted, manchu-secure, conquests-only]
    result:
      rules: []
    cup:
      rules: [line-up]
      actions: [draw]
    seats:
      rules: [one-empire-each]
    war:
      rules: [owned, barren, stacking, manned, no-fortress, line-up, one-empire-each]
      actions: [reinforce, draw, place, rebel, sail, fortify, embark, expand, end-turn]
  readings:
    edition: ['1993']
    german_threshold: ['3', '1', '5']
    empty_lands: [pay, pay_nothing]
    start_lands: [may_be_emptied, keep_one_army]
    your_control: [by_colour, by_empire]
    empires_each: [one, several]
    own_lands: [spared, sacked]
    armies_march: [from_their_own_start, from_any_start]
    own_fleets: [stay_in_port, carry_armies]
    willing_ally: [must_be_used, may_be_refused]
  records: {great-war.yaml: ended}
  positions: [great-war.csv]
hotw:
  ids:
    ? ''
    : claims: [plain-attack-odds, difficult-attack-odds, fort-attack-odds, fortress-attack-odds, landing-odds]
    battle:
      actions: [round]
    position:
      rules: [owned, barren, stacking, manned, no-fortress, retreat]
    turn:
      rules: [owned, barren, stacking, manned, no-fortress, retreat]
      actions: [reinforce, fortify, expand, stop-expand]
      triggers: [founding]
  readings:
    edition: ['1993', '2001']
    own_lands: [spared, sacked]
  records: {hotw.yaml: ended}
  positions: [hotw.csv]
hotw-advanced:
  ids:
    ? ''
    : rules: [seats, revolt-majority, revolt-bracket, divide-by-strength, epoch-places, most-epoch-points]
      actions: [drift, deal-at-dawn, next-year, tie-break, draw-empire, keep, give, discard, pass-on, recruit, retreat, found,
        expand, fight, reinforce, fortify, repair, stop-expanding, fight-for-the-start, build-monument, end-turn, deal-card,
        play-card, ally, leapfrog, revive, evangelise, trade, ambush, give-with-handicap, swap-cards, swap-empires, play-disaster,
        discard-disaster, roll-disaster, play-revolt, find-rebels, choose-rebels, roll-revolt, cancel]
      triggers: [shuffled, dawn, opening, disasters-over, announce, next-army, empires-over, weakest-draws, deck-runs-out,
        cards-dealt]
      claims: [scenario-starts-have-setup, every-setup-is-used, scenarios-give-card-setup, seats-and-hours-never-fall, wider-scenarios-are-longer,
        elam-borders-zagros, indian-plus-reaches-the-red-sea, lands-in-europe, lands-in-india, two-armies-take-a-city, at-least-one-army,
        a-seven-adds-one-army, a-low-roll-can-cost-an-army, piles-keep-their-size, a-card-can-drift-to-the-top, a-first-card-stays,
        first-four-are-dealt, deal-can-deadlock, deals-are-as-assumed, ordinary-deal-never-deadlocks, opening-never-deadlocks,
        weakest-can-always-open-the-round, nobody-passes-to-himself, late-hands-never-grow, late-hands-can-run-dry, a-revolt-hits-a-largest-empire,
        exactly-100-is-no-lap, third-with-no-points]
    charts:
      rules: []
    siege:
      rules: []
    recruiting:
      rules: []
    shuffle:
      rules: []
    dawn:
      rules: []
    deal:
      actions: [take-turn, end-epoch]
    late-deal:
      actions: [take-turn, end-epoch]
    any-deal:
      rules: [as-play-leaves-it]
    revolt:
      rules: []
    final:
      rules: []
    epoch-end:
      rules: []
  readings:
    edition: ['1993', '2001']
    cards_shifted: ['1', '2']
    shortest_scenarios: ['2', '0', '3']
    printed_matter: [sample]
    in_a_row: [discard_comes_between, discard_is_ignored]
    pass_to_oneself: [barred, allowed]
    must_pass_between_epochs: ['no', 'yes']
    history_card: [replaced, not_replaced]
    advice: [followed, ignored]
    tie_with_a_garrison: [victory, no_victory]
    recruitment_base: [as_printed, roll_up_to_six, whole_roll]
    optional_fleets: [to_build, left_out]
    own_lands: [spared, sacked]
    handicap_epoch: [must_match, may_differ]
    handing_over: [is_not_playing, is_playing]
    forts_in_disasters: [no_shelter, first_casualty]
    buildings_fall: [always, on_the_roll]
    majority: [more_than_half, most]
    third_with_no_points: [scores_both, penalty_only]
  records: {hotw-advanced.yaml: unfinished}
  positions: []
origins:
  ids:
    ? ''
    : rules: [highest-score, seventeen-points, runner-up, decisive-victory, winner-loss, loser-loss, early-winner, early-loser,
        lone-pf, roll, automatic-result, table-losses]
      actions: [place, attack, oust, understand, control, finish]
      claims: [germany-pf-total, every-maximum-is-25, home-cells-are-empty, usa-maximum, france-maximum, britain-maximum,
        russia-maximum, germany-maximum, most-at-maximum, germany-margin, largest-total, decisive-victory-possible, allies-control-by-the-chart,
        allies-understand-anywhere, early-losses-at-most-half, quarter-lost-at-two-to-one, quarter-lost-against-even-force,
        five-against-two-early, winner-can-lose-more, beaten-stack-is-wiped-out, stacks-have-room, usa-maximum-in-budget,
        france-maximum-in-budget, britain-maximum-in-budget, russia-maximum-in-budget, germany-maximum-in-budget, most-at-maximum-in-budget,
        germany-margin-in-budget, largest-total-in-budget, decisive-victory-in-budget, attacker-lost-at-1-4, attacker-lost-at-1-3,
        attacker-lost-at-1-2, exchange-at-1-2, low-exchange-only-at-1-2, low-odds-are-monotone, hiding-only-when-automatic,
        exposure-proves-the-odds, always-four-blanks, blanks-never-attack-alone, unexposed-blanks-stay]
    charts:
      rules: []
    final:
      rules: [where-counters-go, no-coexistence, two-controllers]
    budget:
      rules: [where-counters-go, no-coexistence, two-controllers, within-budget]
    allies:
      rules: [where-counters-go, no-coexistence, two-controllers, few-players]
    conflict:
      rules: []
    last-placement:
      rules: [where-counters-go, no-coexistence, two-controllers, last-allocation, closed-homes, paid-for, cleared]
    tournament:
      rules: [exposure, attacker-exposure, defender-exposure]
    blanks:
      actions: [place-blank, attack-with-blanks, be-attacked, expose-blank, recover-blanks]
    peeking:
      rules: [own-space, peeking-penalty]
  readings:
    control_goes: [by_the_chart, anywhere]
    control_needs: ['5', '6']
    shared_control: [in_full, halved]
    decisive_victory: [exemption, outright_win]
    halving: [before_rounding, after_rounding]
    last_pf: [safe_if_alone, always_safe]
    rival_understandings: [are_removed, bar_control]
    conflicts: [formula, table]
  records: {origins.yaml: unfinished}
  positions: []
origins-marvin:
  ids:
    ? ''
    : rules: [highest-score, seventeen-points, runner-up, decisive-victory, winner-loss, loser-loss, early-winner, early-loser,
        lone-pf, roll, automatic-result, table-losses]
      actions: [place, attack, oust, understand, control, finish]
      claims: [germany-pf-total, every-maximum-is-25, home-cells-are-empty, usa-maximum, france-maximum, britain-maximum,
        russia-maximum, germany-maximum, most-at-maximum, germany-margin, largest-total, decisive-victory-possible, allies-control-by-the-chart,
        allies-understand-anywhere, early-losses-at-most-half, quarter-lost-at-two-to-one, quarter-lost-against-even-force,
        five-against-two-early, winner-can-lose-more, beaten-stack-is-wiped-out, stacks-have-room, usa-maximum-in-budget,
        france-maximum-in-budget, britain-maximum-in-budget, russia-maximum-in-budget, germany-maximum-in-budget, most-at-maximum-in-budget,
        germany-margin-in-budget, largest-total-in-budget, decisive-victory-in-budget, attacker-lost-at-1-4, attacker-lost-at-1-3,
        attacker-lost-at-1-2, exchange-at-1-2, low-exchange-only-at-1-2, low-odds-are-monotone, hiding-only-when-automatic,
        exposure-proves-the-odds, always-four-blanks, blanks-never-attack-alone, unexposed-blanks-stay, west-at-maximum, east-at-maximum,
        never-east-and-west, least-decisive-score, pfs-are-balanced, home-control-adds-nothing]
    charts:
      rules: []
    final:
      rules: [where-counters-go, no-coexistence, two-controllers]
    budget:
      rules: [where-counters-go, no-coexistence, two-controllers, within-budget]
    allies:
      rules: [where-counters-go, no-coexistence, two-controllers, few-players]
    conflict:
      rules: []
    last-placement:
      rules: [where-counters-go, no-coexistence, two-controllers, last-allocation, closed-homes, paid-for, cleared]
    tournament:
      rules: [exposure, attacker-exposure, defender-exposure]
    blanks:
      actions: [place-blank, attack-with-blanks, be-attacked, expose-blank, recover-blanks]
    peeking:
      rules: [own-space, peeking-penalty]
  readings:
    control_goes: [by_the_chart, anywhere]
    control_needs: ['5', '6']
    shared_control: [in_full, halved]
    decisive_victory: [exemption, outright_win]
    halving: [before_rounding, after_rounding]
    last_pf: [safe_if_alone, always_safe]
    rival_understandings: [are_removed, bar_control]
    conflicts: [formula, table]
  records: {origins-marvin.yaml: unfinished}
  positions: [origins-marvin.yaml]
origins-six:
  ids:
    ? ''
    : rules: [highest-score, seventeen-points, runner-up, decisive-victory, winner-loss, loser-loss, early-winner, early-loser,
        lone-pf, roll, automatic-result, table-losses]
      actions: [place, attack, oust, understand, control, finish]
      claims: [germany-pf-total, every-maximum-is-25, home-cells-are-empty, usa-maximum, france-maximum, britain-maximum,
        russia-maximum, germany-maximum, most-at-maximum, germany-margin, largest-total, decisive-victory-possible, allies-control-by-the-chart,
        allies-understand-anywhere, early-losses-at-most-half, quarter-lost-at-two-to-one, quarter-lost-against-even-force,
        five-against-two-early, winner-can-lose-more, beaten-stack-is-wiped-out, stacks-have-room, usa-maximum-in-budget,
        france-maximum-in-budget, britain-maximum-in-budget, russia-maximum-in-budget, germany-maximum-in-budget, most-at-maximum-in-budget,
        germany-margin-in-budget, largest-total-in-budget, decisive-victory-in-budget, attacker-lost-at-1-4, attacker-lost-at-1-3,
        attacker-lost-at-1-2, exchange-at-1-2, low-exchange-only-at-1-2, low-odds-are-monotone, hiding-only-when-automatic,
        exposure-proves-the-odds, always-four-blanks, blanks-never-attack-alone, unexposed-blanks-stay, italy-pf-total, italy-chart-total,
        italy-maximum, italy-maximum-in-budget, entente-at-maximum, others-at-maximum-only-alone, least-decisive-score, italy-alternates]
    charts:
      rules: []
    final:
      rules: [where-counters-go, no-coexistence, two-controllers]
    budget:
      rules: [where-counters-go, no-coexistence, two-controllers, within-budget]
    allies:
      rules: [where-counters-go, no-coexistence, two-controllers, few-players]
    conflict:
      rules: []
    last-placement:
      rules: [where-counters-go, no-coexistence, two-controllers, last-allocation, closed-homes, paid-for, cleared]
    tournament:
      rules: [exposure, attacker-exposure, defender-exposure]
    blanks:
      actions: [place-blank, attack-with-blanks, be-attacked, expose-blank, recover-blanks]
    peeking:
      rules: [own-space, peeking-penalty]
  readings:
    control_goes: [by_the_chart, anywhere]
    control_needs: ['5', '6']
    shared_control: [in_full, halved]
    decisive_victory: [exemption, outright_win]
    halving: [before_rounding, after_rounding]
    last_pf: [safe_if_alone, always_safe]
    rival_understandings: [are_removed, bar_control]
    conflicts: [formula, table]
  records: {origins-six.yaml: unfinished}
  positions: []
origins-weimar:
  ids:
    ? ''
    : rules: [highest-score, seventeen-points, runner-up, decisive-victory, winner-loss, loser-loss, early-winner, early-loser,
        lone-pf, roll, automatic-result, table-losses]
      actions: [place, attack, oust, understand, control, finish]
      claims: [germany-pf-total, every-maximum-is-25, home-cells-are-empty, usa-maximum, france-maximum, britain-maximum,
        russia-maximum, germany-maximum, most-at-maximum, germany-margin, largest-total, decisive-victory-possible, allies-control-by-the-chart,
        allies-understand-anywhere, early-losses-at-most-half, quarter-lost-at-two-to-one, quarter-lost-against-even-force,
        five-against-two-early, winner-can-lose-more, beaten-stack-is-wiped-out, stacks-have-room, usa-maximum-in-budget,
        france-maximum-in-budget, britain-maximum-in-budget, russia-maximum-in-budget, germany-maximum-in-budget, most-at-maximum-in-budget,
        germany-margin-in-budget, largest-total-in-budget, decisive-victory-in-budget, attacker-lost-at-1-4, attacker-lost-at-1-3,
        attacker-lost-at-1-2, exchange-at-1-2, low-exchange-only-at-1-2, low-odds-are-monotone, hiding-only-when-automatic,
        exposure-proves-the-odds, always-four-blanks, blanks-never-attack-alone, unexposed-blanks-stay, understanding-beside-nu]
    charts:
      rules: []
    final:
      rules: [where-counters-go, no-coexistence, two-controllers]
    budget:
      rules: [where-counters-go, no-coexistence, two-controllers, within-budget]
    allies:
      rules: [where-counters-go, no-coexistence, two-controllers, few-players]
    conflict:
      rules: []
    last-placement:
      rules: [where-counters-go, no-coexistence, two-controllers, last-allocation, closed-homes, paid-for, cleared]
    tournament:
      rules: [exposure, attacker-exposure, defender-exposure]
    blanks:
      actions: [place-blank, attack-with-blanks, be-attacked, expose-blank, recover-blanks]
    peeking:
      rules: [own-space, peeking-penalty]
  readings:
    control_goes: [by_the_chart, anywhere]
    control_needs: ['5', '6']
    shared_control: [in_full, halved]
    decisive_victory: [exemption, outright_win]
    halving: [before_rounding, after_rounding]
    last_pf: [safe_if_alone, always_safe]
    rival_understandings: [are_removed, bar_control]
    conflicts: [formula, table]
  records: {origins-weimar.yaml: unfinished}
  positions: []
world-at-war:
  ids:
    ? ''
    : rules: [snow, turkey-attacked-by-allies, turkey-attacked-by-germany, spain-first-clause, spain-second-clause, garrison-ratio,
        garrison-breach, major-surprise, minor-surprise, offensive-follows-stalemate, offensive-follows-germany, limited-supply,
        partisan-unit, partisan-event, victory, embargo-victory]
      actions: [end-turn, new-month, capture, attack-neutral, man-the-border, land-in-britain, deploy-soviets, invade-us,
        western-blitz, establish-vichy, attack-vichy, eastern-blitz, chinese-stalemate, major-offensive, pacific-blitz, nomonhan-incident,
        offer-treaty, send-aid]
      triggers: [poland-joins, april-1940, allied-minors-join, italy-joins, paris-falls, vichy-lapses, turkey-replies, spain-replies,
        axis-minors-join, balkans-join, soviets-strike, forced-offensive, embargo-bites, britain-in-danger, us-mobilises]
      claims: [eastern-blitz-needs-paris, all-awake-for-the-eastern-blitz, sleepers-wait-for-paris, western-blitz-waits-for-april,
        italy-follows-lille, vichy-within-four-turns, vichy-leaves-paris-german, a-breach-costs-the-blitz, minors-are-in-by-1942,
        ignored-embargo-ends-in-chinas-win, embargo-doubles-supply, war-lifts-the-embargo, us-mobilises-in-order, invasion-mobilises-everything,
        no-soviet-aid-in-winter, no-partisans-before-the-us, one-winner-in-play, china-can-win-without-korea, nobody-may-win,
        indochina-needs-vichy, lend-lease-needs-vichy, vichy-clock-survives-losing-paris, syria-is-never-vichys, east-indies-given-twice,
        offensive-forced-during-the-embargo, offensive-forced-with-the-us-at-war, turkey-can-change-sides, turkey-can-join-a-sleeper,
        aid-can-cross-snow, lend-lease-does-not-double-the-soviets, least-garrison-1941, least-garrison-1942-with-the-us-at-war,
        a-ratio-at-the-limit-fails, last-month, shares-with-no-surprise, eighty-of-a-hundred-is-a-minor-surprise, most-winners-at-once,
        two-cannot-win-in-one-month, china-and-japan-never-both-win, turkey-always-has-a-reply, attackers-that-spain-ignores,
        turkey-within-six-rounds, spain-within-six-rounds, snow-in-march, snow-all-winter, worst-snow, manpower-turns-at-200,
        manpower-lasts-into-1944, the-bonus-sustains-200, factory-payback-months, hex-values, ten-tracks-of-four-levels, aid-for-five-losses,
        treaty-payments, a-paid-up-treaty-always-holds, partisan-odds, partisan-commanders, special-units-are-exclusive]
    border:
      rules: []
    barbarossa:
      rules: []
    final:
      rules: []
    neutrals:
      rules: [reach]
    dice-alone:
      rules: []
    turkey:
      actions: [attack-turkey]
    last-month:
      rules: []
    manpower:
      rules: [manpower-warning]
      actions: [build]
    production:
      rules: [output, victory-points]
    payments:
      rules: [limited-war, treaty-price]
    partisans:
      rules: [partisan-roll]
    options:
      rules: [unit-changes, special-units, special-people, regime-bonus]
  readings:
    sleepers_wake: [on_paris, after_vichy]
    clocks_start: [same_turn, next_turn]
    snow_penalty: ['25', '50']
    vichy_turns: [cumulative, consecutive]
    metropolitan_france: [the_south, with_paris]
    turkey_and_spain: [as_printed, rolls_while_neutral, after_pearl_harbor]
    us_in_the_war: [whole_us, from_north_east, from_boston]
    minor_surprise_base: [west_of_urals, whole_army]
    minors_join_in_month: ['4', '1', '12']
    winter: [december_to_february, any_snow]
    who_can_attack: [those_nearby, anyone]
    victory_is_checked: [at_once, monthly]
    conquered_manpower: ['0', '10']
    production_per_pp: ['500', '1000', '1']
    odd_losses: [round_down, round_up]
    short_of_points: [cannot_offer, pays_what_it_has]
    treaty_refusal: [binding, may_refuse]
    partisans_belong_to: [the_homeland, the_west]
  records: {world-at-war.yaml: unfinished}
  positions: []
chits-errata:
  ids:
    ? ''
    : rules: [consent, one-or-two, bans, A1, A2, A3, A3-belgium, A4, A5, A6, A7, A7-landing, A7-ports, A7-roll, A8, A9, A10,
        C1, C2, C2-units, C2-roll, C3, C3-roll, C4, C4-roll, C5, C5-units, C6, C6-entry, C6-ostend, C7, C8, C9, C10, no-jutland,
        holland-costs-a-units, roosevelt-before-the-marker, cancelled-fisher-is-free]
      claims: [ten-chits-a-side, allied-plays, central-plays, setups, setups-with-cancellation, distinct-results, cancel-order-never-matters,
        cancellations-printed-on-the-victim-only, a-side-can-be-left-with-nothing, bef-arrival-never-conflicts, belgium-never-conflicts,
        holland-goes-with-albert, victory-conditions-never-conflict, fisher-lands-in-the-baltic, allies-place-a-delayed-bef,
        setups-with-two-jutlands, setups-with-a-units-kept-and-removed, setups-with-two-us-entries, setups-paying-twice, setups-with-a-useless-jutland-modifier,
        goeben-delays-units-that-exist, fisher-mean, fisher-mean-with-a-small-navy, fisher-mean-with-more-uboats, setups-with-a-cancelled-fisher,
        setups-with-a-cancelled-fisher-modified, points-at-stake-for-moltke, allied-hands-with-no-pair, central-hands-with-no-pair,
        the-allied-hand-with-no-pair, the-central-hand-with-no-pair, naval-chit-in-hand, roosevelt-odds, roosevelt-odds-with-more-uboats,
        entry-on-i-means-victory-by-r, no-deadline-without-an-early-entry, baltic-and-straits-add-up, least-points-for-moltke]
    hands:
      rules: []
    uboats:
      rules: []
    campaign:
      rules: [A8-turkey, A9-italy, A10-entry, A10-deadline, C10-victory]
  readings:
    no_placed: [now_placed]
    german_a_units: [the_same, another_group]
    dead_pile_source: [a_or_e, w_or_e]
    marker_on_p: [decides_entry, marker_only]
    uboat_fisher_losses: [as_printed, as_small_navy]
    small_navy_table: [replaces_floor, after_floor, before_floor]
    holland_removes: [german_units, all_units]
    delayed_bef_chooser: [Allies, CentralPowers]
    border_hexes: [french_side, both_sides]
    ostend_after_surrender: [open, closed]
    two_uboat_dice: [summed, either_die]
    roosevelt_deadline: [early_entry_only, any_entry]
  records: {chits-errata.yaml: ended}
  positions: []
