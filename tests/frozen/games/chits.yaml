format: 1
extends: chits
claims:
  uses-the-base:
    always: |
      all(each_ in Side for each_ in ["Allies", "CentralPowers"]) and all(each_ in Allied for each_ in ["A1", "A2",
      "A3", "A4", "A5", "A6", "A7", "A8", "A9", "A10"]) and all(each_ in Central for each_ in ["C1", "C2", "C3", "C4",
      "C5", "C6", "C7", "C8", "C9", "C10"]) and all(each_ in Chit for each_ in ["A1", "A2", "A3", "A4", "A5", "A6",
      "A7", "A8", "A9", "A10", "C1", "C2", "C3", "C4", "C5", "C6", "C7", "C8", "C9", "C10"])
      and all(each_ in Naval for each_ in ["C2", "C3", "C4"]) and all(each_ in Nation for each_ in ["Britain",
      "France", "Germany"]) and all(each_ in BalticPort for each_ in ["Petrograd", "Kronstadt", "Talinin", "Riga",
      "Libau", "Konigsberg", "Danzig", "Stettin"]) and defined(banned["A1", "A1"]) and defined(cancels["A1", "A1"])
      and defined(yields_to["A1", "A1"]) and defined(full_campaign) and defined(all_agree) and defined(played["A1"])
      and defined(fisher_die) and defined(czar_takes_command) and defined(russian_light_forts)
      and defined(russian_support_on_b_to_d) and defined(french_set_up) and defined(french_defence_penalty)
      and defined(african_army) and defined(britain_enters) and defined(british_turn_a_rp) and defined(bef_arrival)
      and defined(bef_placed_by) and defined(austrian_b_units_as_a) and defined(serbs_held_on_turn_1)
      and defined(turn_a_units["Britain"]) and defined(german_a_and_b_at_start) and defined(factors_in_dead_pile)
      and defined(west_factors_removed) and defined(west_factors_sent_east) and defined(belgium)
      and defined(holland_open) and defined(may_set_up_in_belgium["Allies"]) and defined(jutland)
      and defined(jutland_modifier["Allies"]) and defined(uboat_dice) and defined(uboats_can_stop)
      and defined(allied_port["Petrograd"]) and defined(baltic_rps) and defined(fisher_losses)
      and defined(fisher_points_paid) and defined(turkey_waits) and defined(italy_may_come_first)
      and defined(romania_in_pool_on_c) and defined(us_marker) and defined(us_entry) and defined(victory)
      and defined(allied_play["A1"]) and defined(central_play["C1"]) and defined(left_in_effect["A1"])
      and defined(no_placed) and defined(german_a_units) and defined(dead_pile_source) and defined(marker_on_p)
      and defined(uboat_fisher_losses) and defined(small_navy_table) and defined(holland_removes)
      and defined(delayed_bef_chooser) and defined(border_hexes) and defined(ostend_after_surrender)
      and defined(owner("Allies")) and defined(beats("Allies", "Allies")) and defined(cancelled("Allies"))
      and defined(in_effect("Allies")) and defined(floored(1)) and defined(halved(1)) and defined(small_navy_losses)
      and defined(naval_chit_played) and defined(wiped_out("Allies"))
  uses-hands:
    in: hands
    always: |
      defined(allied_hand["A1"]) and defined(central_hand["C1"]) and defined(held("Allies"))
      and defined(legal_pairs("Allies"))
  uses-uboats:
    in: uboats
    always: |
      defined(first_die) and defined(second_die) and defined(two_uboat_dice) and defined(uboat_roll)
  uses-campaign:
    in: campaign
    always: |
      all(each_ in Turn for each_ in [1]) and defined(first_high_uboat_roll) and defined(marker_turn)
      and defined(central_points) and defined(allied_cities) and defined(brest_litovsk) and defined(italy_bribed)
      and defined(us_enters_on) and defined(allied_deadline) and defined(turkey_held_back)
      and defined(italy_picked_first) and defined(winner) and defined(roosevelt_deadline) and defined(net_points)
      and defined(early_entry)
