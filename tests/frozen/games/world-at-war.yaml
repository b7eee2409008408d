format: 1
extends: world-at-war
claims:
  uses-the-base:
    always: |
      all(each_ in Regime for each_ in ["Germany", "West", "Soviets", "Japan", "China"])
      and all(each_ in Mover for each_ in ["Germany", "West", "Soviets", "Japan", "China", "Nobody"])
      and all(each_ in Holder for each_ in ["Germany", "West", "Soviets", "Japan", "China", "Nobody", "Vichy"])
      and all(each_ in Card for each_ in ["WesternBlitz", "VichyRegime", "EasternBlitz", "Stalemate", "MajorOffensive",
      "PacificBlitz"]) and all(each_ in CardStatus for each_ in ["Undealt", "Held", "Played", "Lost"])
      and all(each_ in Victim for each_ in ["Poland", "West", "AlliedMinors", "Soviets", "US"])
      and all(each_ in Place for each_ in ["London", "Paris", "Lille", "Maginot", "Gibraltar", "Kuwait", "Rome",
      "Berlin", "Leningrad", "Moscow", "Stalingrad", "Murmansk", "Calcutta", "Mandalay", "Sydney", "Tokyo", "Korea",
      "Manchuria", "EastChina", "Chungking", "Kunming"]) and all(each_ in Country for each_ in ["Poland", "Oslo",
      "Denmark", "EbenEmael", "AlliedMinors", "Italy", "SouthernFrance", "NorthAfrica", "Syria", "FrenchFleet",
      "AxisMinors", "Balkans", "Turkey", "Spain", "Indochina", "EastIndies", "Boston", "NorthEast", "US", "US13",
      "US25"]) and all(each_ in Neutral for each_ in ["AlliedMinors", "Balkans", "Turkey", "Spain"])
      and all(each_ in War for each_ in ["Western", "Eastern", "Chinese", "Pacific", "Nomonhan"])
      and all(each_ in Power for each_ in [0, 25, 50, 75, 100]) and all(each_ in Surprise for each_ in ["Minor",
      "Major"]) and all(each_ in Surrendered for each_ in ["Manchuria", "EastChina", "Chungking", "Kunming"])
      and all(each_ in Stage for each_ in ["Boston", "NorthEast", "US", "US13", "US25"])
      and all(each_ in Recipient for each_ in ["Soviets", "China"])
      and all(each_ in Region for each_ in ["EuropeanRussia", "China", "Yugoslavia", "OtherBalkans", "Indochina",
      "Philippines"]) and all(each_ in UnitList for each_ in ["EuropeanRussia", "China", "Yugoslavia", "Indochina"])
      and all(each_ in EventList for each_ in ["EuropeanRussia", "China", "Yugoslavia", "OtherBalkans", "Indochina",
      "Philippines"]) and defined(next_up["Germany"]) and defined(first_holder["London"])
      and defined(first_side["Poland"]) and defined(fights["Western", "Germany"]) and defined(can_reach["AlliedMinors",
      "Germany"]) and defined(surprise_loss["Minor"]) and defined(surprise_points["Minor"])
      and defined(months_to_join["Boston"]) and defined(needs["Germany", "London"]) and defined(snow_readiness_loss)
      and defined(turkey_joins) and defined(spain_joins) and defined(garrison_kept) and defined(breach_means_war)
      and defined(surprise) and defined(offensive) and defined(supply_cost["Germany"])
      and defined(partisan_country["EuropeanRussia"]) and defined(winner) and defined(turn) and defined(mover)
      and defined(snow) and defined(card["WesternBlitz"]) and defined(readiness_lost["Poland"])
      and defined(holder["London"]) and defined(side["Poland"]) and defined(war["Western"])
      and defined(attacker["AlliedMinors"]) and defined(german_border) and defined(germans_in_britain)
      and defined(soviet_forward) and defined(soviet_rear) and defined(us_invaded) and defined(paris_turns)
      and defined(blitz_points) and defined(embargo) and defined(embargo_turn) and defined(japan_gave_in)
      and defined(months_since_pearl_harbor) and defined(aided["Soviets"]) and defined(partisans_rise)
      and defined(sleepers_wake) and defined(clocks_start) and defined(snow_penalty) and defined(vichy_turns)
      and defined(metropolitan_france) and defined(turkey_and_spain) and defined(us_in_the_war)
      and defined(minor_surprise_base) and defined(minors_join_in_month) and defined(winter) and defined(year)
      and defined(month) and defined(turn_of(1, 1)) and defined(all_awake) and defined(may_play("Germany", "Germany"))
      and defined(axis_minor_border) and defined(soviet_beyond_urals) and defined(enemies("Germany", "Germany"))
      and defined(paris_has_fallen) and defined(vichy_deadline) and defined(in_play("Germany")) and defined(pact_binds)
      and defined(garrison_limit) and defined(garrison) and defined(soviets_doubled) and defined(soviet_threat)
      and defined(breach) and defined(west_of_the_urals) and defined(second_base) and defined(minors_due)
      and defined(us_at_war) and defined(is_winter) and defined(aid_route_open("Germany"))
      and defined(has_won("Germany")) and defined(winners) and defined(out_of_time) and defined(game_over)
  uses-neutrals:
    in: neutrals
    always: |
      defined(who_can_attack)
  uses-turkey:
    in: turkey
    always: |
      defined(after_the_raid)
  uses-last-month:
    in: last-month
    always: |
      defined(victory_is_checked)
  uses-manpower:
    in: manpower
    always: |
      defined(orders) and defined(regime_bonus) and defined(warned) and defined(manpower) and defined(full_turns)
      and defined(conquered_manpower) and defined(growth)
  uses-production:
    in: production
    always: |
      all(each_ in Site for each_ in ["City", "Resource", "Factory"])
      and all(each_ in Track for each_ in ["BasicInfantry", "HeavyInfantry", "SpecialInfantry", "Guns", "Armour",
      "Fighters", "Bombers", "Ships", "Submarines", "Carriers"]) and all(each_ in Level for each_ in [1])
      and defined(site) and defined(city_size) and defined(output) and defined(victory_points)
      and defined(production_per_pp) and defined(factory_price)
  uses-payments:
    in: payments
    always: |
      defined(chinese_losses) and defined(points_in_hand) and defined(treaty_welcome) and defined(technical_aid)
      and defined(treaty_payment) and defined(odd_losses) and defined(short_of_points) and defined(treaty_refusal)
  uses-partisans:
    in: partisans
    always: |
      defined(occupier["EuropeanRussia"]) and defined(homeland["EuropeanRussia"]) and defined(region)
      and defined(terrain) and defined(held_by) and defined(percentile) and defined(new_partisans)
      and defined(commander) and defined(partisans_belong_to)
  uses-options:
    in: options
    always: |
      all(each_ in Special for each_ in ["Flak88", "EliteInfantry", "Katyusha", "Kamikaze", "Conscripts"])
      and all(each_ in Recruits for each_ in ["Munich", "Urals", "Elsewhere"]) and defined(special_unit["Germany"])
      and defined(special_units) and defined(special_people) and defined(favoured) and defined(standard_range)
      and defined(standard_speed) and defined(battleship_range) and defined(flak_range) and defined(ship_speed)
      and defined(may_build["Germany", "Flak88"]) and defined(combat_percent["Munich"])
      and defined(bonus_points["Germany"])
