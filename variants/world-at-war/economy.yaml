# The arithmetic that does not touch the campaign's events. Each scene clears the table and brings its own rules.
format: 1

scenes:
  # Germany orders the same number of units every month.
  manpower:
    remove: &campaign [readings, state, outcomes, rules, actions, triggers, end]
    readings:
      conquered_manpower:
        text: Conquered people seem to add manpower, at no stated rate. STAND-IN, ten a turn.
        options: [0, 10]
    choices:
      orders: [100, 200, 300]
      regime_bonus: bool
    state:
      turn: 0..76 = 0
      manpower: 0..15000 = 5000
      full_turns: 0..76 = 0
    define:
      growth: (200 if regime_bonus else 100) + conquered_manpower
    outcomes:
      warned: {type: bool, default: false}
    rules:
      manpower-warning:
        text: A regime is warned when it has under 100 manpower.
        cite: Units
        when: manpower < 100
        set: {warned: true}
    actions:
      build:
        text: Manpower grows, then each unit takes one. Orders beyond that are wasted.
        cite: Units; Other Variants
        do: |
          turn += 1
          manpower += growth
          full_turns += orders <= manpower
          manpower -= min(orders, manpower)
    end: turn == 76

  production:
    remove: *campaign
    sets:
      Site: [City, Resource, Factory]
      Track: [BasicInfantry, HeavyInfantry, SpecialInfantry, Guns, Armour, Fighters, Bombers, Ships, Submarines, Carriers]
      Level: 1..4
    readings:
      production_per_pp:
        text: A factory's price is in "pp", which is never defined, nor tied to production.
        options: [500, 1000, 1]
    choices:
      site: Site
      city_size: [0, 2, 4, 8, 16]
    define:
      factory_price: 60 * production_per_pp
    outcomes:
      output: {type: 0..16000}
      victory_points: {type: 0..16}
    rules:
      output:
        text: A city yields 0, 2, 4, 8 or 16 thousand. A resource or a factory yields 2 thousand.
        cite: Locations
        set: {output: 1000 * city_size if site == City else 2000}
      victory-points:
        text: A hex is worth a point for each thousand that it yields.
        cite: Locations
        set: {victory_points: output / 1000}

  # Political points that change hands in Asia.
  payments:
    remove: *campaign
    readings:
      odd_losses:
        text: China gets 1 pp for every 2 power lost, and nothing is said of the odd one.
        options: [round_down, round_up]
      short_of_points:
        text: A treaty costs 20 pp, and the regime that offers it may have less.
        options: [cannot_offer, pays_what_it_has]
      treaty_refusal:
        text: The treaty is "offered", so it may be open to refusal.
        options: [binding, may_refuse]
    choices:
      chinese_losses: 0..20
      points_in_hand: 0..40
      treaty_welcome: bool
    outcomes:
      technical_aid: {type: 0..10}
      treaty_payment: {type: 0..20, default: 0}
    rules:
      limited-war:
        text: In the limited war, China gets a point for every two power that it loses.
        cite: Pre-Total War
        set: {technical_aid: (chinese_losses + (odd_losses == round_up)) // 2}
      treaty-price:
        text: Whoever offers the treaty pays the other 20 points.
        cite: Pre-Total War
        when: >
          (points_in_hand >= 20 or short_of_points == pays_what_it_has)
          and (treaty_welcome or treaty_refusal == binding)
        set:
          treaty_payment: min(20, points_in_hand)

  # One hex's monthly roll, with the US at war.
  partisans:
    remove: *campaign
    readings:
      partisans_belong_to:
        text: Nothing says who commands the partisans.
        options: [the_homeland, the_west]
    tables:
      occupier[Region]:
        rows: {China: Japan, Indochina: Japan, Philippines: Japan}
        default: Germany
      homeland[Region]:
        rows: {EuropeanRussia: Soviets, China: China}
        default: West
    choices:
      region: EventList
      terrain: [Plains, Urban, Rough]
      held_by: Regime
    dice:
      percentile: d100
    outcomes:
      new_partisans: {type: 0..5, default: 0}
      commander: {type: Regime, when: new_partisans > 0}
    rules:
      partisan-roll:
        text: An occupied hex that is neither plains nor urban has a 1% chance of raising five partisans.
        cite: Total War, Partisans
        when: held_by == occupier[region] and terrain == Rough and percentile == 1
        set:
          new_partisans: 5
          commander: homeland[region] if partisans_belong_to == the_homeland else West

  # The changes to the standard units, and the three optional variants.
  options:
    remove: *campaign
    sets:
      Special: [Flak88, EliteInfantry, Katyusha, Kamikaze, Conscripts]
      Recruits: [Munich, Urals, Elsewhere]
    tables:
      special_unit[Regime]:
        rows: {Germany: Flak88, West: EliteInfantry, Soviets: Katyusha, Japan: Kamikaze, China: Conscripts}
    choices:
      special_units: bool
      special_people: bool
      favoured: Mover
      standard_range: 1..5 # STAND-IN for the standard unit set, as is the next
      standard_speed: 1..10
    outcomes:
      battleship_range: {type: 1..5}
      flak_range: {type: 1..5}
      ship_speed: {type: 1..50}
      may_build[Regime, Special]: {type: bool, default: false}
      combat_percent[Recruits]: {type: 100..120, default: 100}
      bonus_points[Regime]: {type: 0..10, default: 0}
    rules:
      unit-changes:
        text: Battleships reach one hex, anti-aircraft guns two at most, and ships are five times as fast.
        cite: Units
        set:
          battleship_range: 1
          flak_range: min(standard_range, 2)
          ship_speed: 5 * standard_speed
      special-units:
        text: Each regime gets one unit of its own.
        cite: Other Variants
        for: {regime: Regime}
        when: special_units
        set:
          may_build[regime, special_unit[regime]]: true
      special-people:
        text: Troops from Munich and the Urals fight 20% better.
        cite: Other Variants
        for: {home: [Munich, Urals]}
        when: special_people
        set:
          combat_percent[home]: 120
      regime-bonus:
        text: One regime may be given 10 points a round. Its doubled manpower is in the scene `manpower`.
        cite: Other Variants
        for: {regime: Regime}
        when: favoured == regime
        set:
          bonus_points[regime]: 10
