format: 1
extends: origins-marvin
claims:
  uses-the-base:
    always: |
      all(each_ in Nation for each_ in ["USA", "France", "Britain", "Russia", "Germany"])
      and all(each_ in Area for each_ in ["Alsace-Lorraine", "Austria", "Baltic States", "Britain", "Czechoslovakia",
      "France", "Germany", "Italy", "Poland", "Rhineland", "Romania", "Russia", "USA"])
      and all(each_ in Turn for each_ in [1]) and all(each_ in Counter for each_ in ["Nothing", "Understanding",
      "Control"]) and all(each_ in Goal for each_ in ["Nothing", "U", "C", "C/U", "NC", "NU"])
      and all(each_ in Points for each_ in [0]) and all(each_ in Side for each_ in ["Attacker", "Defender"])
      and all(each_ in Stack for each_ in [0]) and all(each_ in Phase for each_ in ["Placement", "Attacks", "Over"])
      and all(each_ in Seat for each_ in [1]) and all(each_ in Hand for each_ in [0])
      and all(each_ in Face for each_ in [0]) and all(each_ in Column for each_ in ["1-4", "1-3", "1-2", "1-1", "2-1",
      "3-1", "4-1", "5-1"]) and all(each_ in Result for each_ in ["A", "NoEffect", "X", "D"])
      and defined(decisive_needs["Alsace-Lorraine"]) and defined(temporary_ally["USA"]) and defined(order_of_play[1])
      and defined(formula_bonus["USA"]) and defined(conflict_table[1, "1-4"]) and defined(column_odds["1-4"])
      and defined(printed_pfs[1, "USA"]) and defined(goal["Alsace-Lorraine", "USA"])
      and defined(points["Alsace-Lorraine", "USA"]) and defined(war) and defined(winner) and defined(loss["Attacker"])
      and defined(result) and defined(counter["USA", "Alsace-Lorraine"]) and defined(force["Attacker"])
      and defined(turn) and defined(phase) and defined(seat) and defined(in_hand) and defined(pf["USA",
      "Alsace-Lorraine"]) and defined(attacked["USA", "Alsace-Lorraine"]) and defined(shielded["USA"]) and defined(die)
      and defined(control_goes) and defined(control_needs) and defined(shared_control) and defined(decisive_victory)
      and defined(halving) and defined(last_pf) and defined(rival_understandings) and defined(conflicts)
      and defined(controllers("USA")) and defined(understood("USA")) and defined(price("USA"))
      and defined(may_hold("USA", "USA", "USA")) and defined(understands("USA", "USA")) and defined(achieved("USA",
      "USA")) and defined(shares("USA", "USA")) and defined(worth("USA", "USA")) and defined(extra_points(1))
      and defined(most_extra_points(1)) and defined(score("USA")) and defined(total_score) and defined(margin)
      and defined(attainable("USA", "USA")) and defined(maximum("USA")) and defined(at_maximum("USA"))
      and defined(decisive) and defined(leads("USA")) and defined(in_conflict) and defined(by_formula)
      and defined(larger) and defined(smaller) and defined(wins("USA")) and defined(loses("USA")) and defined(early)
      and defined(rounded(1)) and defined(exact_loss(1, 1)) and defined(halved_loss(1)) and defined(standard_game)
      and defined(allocation(1, "USA")) and defined(total_pfs("USA")) and defined(seated(1)) and defined(mover)
      and defined(game_over) and defined(closed("USA")) and defined(has_room("USA", "USA", "USA"))
      and defined(is_clear("USA", "USA")) and defined(may_attack("USA", "USA")) and defined(casualties("USA"))
      and defined(left("USA")) and defined(by_table) and defined(can_come_up(1)) and defined(on_table)
      and defined(odds_of(1, 1)) and defined(odds) and defined(automatic)
  uses-last-placement:
    in: last-placement
    always: |
      defined(held["USA", "Alsace-Lorraine"]) and defined(placed["Alsace-Lorraine"])
      and defined(buys["Alsace-Lorraine"]) and defined(swept("USA", "USA")) and defined(facing(1, "USA"))
      and defined(past(1, "USA", 1)) and defined(survivors("USA")) and defined(outlasts("USA", "USA"))
  uses-tournament:
    in: tournament
    always: |
      defined(exposed["Attacker"]) and defined(attacker_proves) and defined(defender_proves) and defined(stays_hidden)
  uses-blanks:
    in: blanks
    always: |
      defined(real_pfs) and defined(spare) and defined(face_down) and defined(shown) and defined(has_attacked)
      and defined(challenged) and defined(finished)
  uses-peeking:
    in: peeking
    always: |
      defined(in_own_space) and defined(with_permission) and defined(during_diplomacy) and defined(loses_pfs)
