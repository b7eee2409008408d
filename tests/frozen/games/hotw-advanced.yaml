format: 1
extends: hotw-advanced
claims:
  uses-the-base:
    always: |
      all(each_ in Space for each_ in ["Arabian Peninsula", "Caucasus", "Eastern Anatolia", "Levant", "Lower Tigris",
      "Middle Tigris", "Palestine", "Persian Plateau", "Persian Salt Desert", "Upper Tigris", "Western Anatolia",
      "Zagros", "Libya", "Nile Delta", "Nubia", "Shatts Plateau", "Upper Nile", "Chekiang", "Great Plain of China",
      "Manchurian Plain", "Si-Kyang", "Szechwan", "Wei River", "Yangtze Kiang", "Yellow River", "Ceylon",
      "Eastern Deccan", "Eastern Ghats", "Ganges Delta", "Ganges Valley", "Hindu Kush", "Lower Indus", "Upper Indus",
      "Western Deccan", "Western Ghats", "Balkans", "Central Massif", "Crete", "Dalmatia", "Morea",
      "Northern Apennines", "Pindus", "Pyrenees", "Southern Apennines", "Southern Iberia", "Western Iberia", "Albion",
      "Baltic Seaboard", "Central Europe", "Danubia", "Highlands", "Ireland", "Lower Rhine", "Northern Gaul",
      "Scandinavia", "Western Gaul", "East Indies", "Irrawaddy", "Malayan Peninsula", "Mekong", "Sumatra", "Dnieper",
      "Eastern Steppe", "Mongolia", "North European Plain", "Tarim Basin", "Turanian Plain", "Western Steppe",
      "Appalachia", "Central America", "Deep South", "Great Lakes", "Great Plains", "Mexican Valley",
      "Pacific Seaboard", "West Indies", "Brazil", "Guiana Highlands", "Northern Andes", "Patagonia", "Southern Andes",
      "Central Africa", "Congo Basin", "East Africa", "Gold Coast", "Madagascar", "Southern Africa", "Hokkaido",
      "Honshu", "Korean Peninsula", "Australia", "New Guinea", "Alps", "Amazonia", "Northern Lakes",
      "Plateau of Tibet", "Sahara Desert", "Siberia", "Syrian Desert", "The Outback", "North Sea", "Caribbean Sea",
      "Black Sea", "Red Sea", "South China Sea", "Sea of Japan", "Eastern Mediterranean", "Western Mediterranean",
      "Bay of Bengal", "Atlantic Ocean", "Indian Ocean", "Pacific Ocean", "Elam", "Niger", "Arabian Sea"])
      and all(each_ in Land for each_ in ["Arabian Peninsula", "Caucasus", "Eastern Anatolia", "Levant",
      "Lower Tigris", "Middle Tigris", "Palestine", "Persian Plateau", "Persian Salt Desert", "Upper Tigris",
      "Western Anatolia", "Zagros", "Libya", "Nile Delta", "Nubia", "Shatts Plateau", "Upper Nile", "Chekiang",
      "Great Plain of China", "Manchurian Plain", "Si-Kyang", "Szechwan", "Wei River", "Yangtze Kiang", "Yellow River",
      "Ceylon", "Eastern Deccan", "Eastern Ghats", "Ganges Delta", "Ganges Valley", "Hindu Kush", "Lower Indus",
      "Upper Indus", "Western Deccan", "Western Ghats", "Balkans", "Central Massif", "Crete", "Dalmatia", "Morea",
      "Northern Apennines", "Pindus", "Pyrenees", "Southern Apennines", "Southern Iberia", "Western Iberia", "Albion",
      "Baltic Seaboard", "Central Europe", "Danubia", "Highlands", "Ireland", "Lower Rhine", "Northern Gaul",
      "Scandinavia", "Western Gaul", "East Indies", "Irrawaddy", "Malayan Peninsula", "Mekong", "Sumatra", "Dnieper",
      "Eastern Steppe", "Mongolia", "North European Plain", "Tarim Basin", "Turanian Plain", "Western Steppe",
      "Appalachia", "Central America", "Deep South", "Great Lakes", "Great Plains", "Mexican Valley",
      "Pacific Seaboard", "West Indies", "Brazil", "Guiana Highlands", "Northern Andes", "Patagonia", "Southern Andes",
      "Central Africa", "Congo Basin", "East Africa", "Gold Coast", "Madagascar", "Southern Africa", "Hokkaido",
      "Honshu", "Korean Peninsula", "Australia", "New Guinea", "Elam", "Niger"])
      and all(each_ in Ground for each_ in ["Arabian Peninsula", "Caucasus", "Eastern Anatolia", "Levant",
      "Lower Tigris", "Middle Tigris", "Palestine", "Persian Plateau", "Persian Salt Desert", "Upper Tigris",
      "Western Anatolia", "Zagros", "Libya", "Nile Delta", "Nubia", "Shatts Plateau", "Upper Nile", "Chekiang",
      "Great Plain of China", "Manchurian Plain", "Si-Kyang", "Szechwan", "Wei River", "Yangtze Kiang", "Yellow River",
      "Ceylon", "Eastern Deccan", "Eastern Ghats", "Ganges Delta", "Ganges Valley", "Hindu Kush", "Lower Indus",
      "Upper Indus", "Western Deccan", "Western Ghats", "Balkans", "Central Massif", "Crete", "Dalmatia", "Morea",
      "Northern Apennines", "Pindus", "Pyrenees", "Southern Apennines", "Southern Iberia", "Western Iberia", "Albion",
      "Baltic Seaboard", "Central Europe", "Danubia", "Highlands", "Ireland", "Lower Rhine", "Northern Gaul",
      "Scandinavia", "Western Gaul", "East Indies", "Irrawaddy", "Malayan Peninsula", "Mekong", "Sumatra", "Dnieper",
      "Eastern Steppe", "Mongolia", "North European Plain", "Tarim Basin", "Turanian Plain", "Western Steppe",
      "Appalachia", "Central America", "Deep South", "Great Lakes", "Great Plains", "Mexican Valley",
      "Pacific Seaboard", "West Indies", "Brazil", "Guiana Highlands", "Northern Andes", "Patagonia", "Southern Andes",
      "Central Africa", "Congo Basin", "East Africa", "Gold Coast", "Madagascar", "Southern Africa", "Hokkaido",
      "Honshu", "Korean Peninsula", "Australia", "New Guinea", "Alps", "Amazonia", "Northern Lakes",
      "Plateau of Tibet", "Sahara Desert", "Siberia", "Syrian Desert", "The Outback", "Elam", "Niger"])
      and all(each_ in Water for each_ in ["North Sea", "Caribbean Sea", "Black Sea", "Red Sea", "South China Sea",
      "Sea of Japan", "Eastern Mediterranean", "Western Mediterranean", "Bay of Bengal", "Atlantic Ocean",
      "Indian Ocean", "Pacific Ocean", "Arabian Sea"]) and all(each_ in Area for each_ in ["Middle East",
      "North Africa", "China", "India", "Southern Europe", "Northern Europe", "South-East Asia", "Eurasia",
      "North America", "South America", "Sub-Saharan Africa", "Nippon", "Australasia"])
      and all(each_ in Empire for each_ in ["Sumer", "Egypt", "Indus Valley", "Minoans", "Akkad", "Elamites",
      "Gutians", "Xia", "Kerma", "Babylonia", "Hyksos", "Hittites", "Shang", "Mycenae", "Aryans", "Sea Peoples",
      "Zhou", "Olmecs", "Phoenicia", "Assyria", "Kush", "Scythians", "Etruscans", "Persians", "Athens", "Carthage",
      "Celts", "Macedon", "Maurya", "Qin", "Rome", "Han", "Xiongnu", "Parthians", "Yamato", "Kushans", "Sassanids",
      "Aksum", "Guptas", "Maya", "Goths", "Huns", "Vandals", "Byzantium", "Tang", "Arabs", "Avars", "Tibetans",
      "Lombards", "Franks", "Srivijaya", "Ghana", "Vikings", "Kievan Rus", "Magyars", "Song", "Fatimids", "Ottonians",
      "Cholas", "Seljuks", "Normans", "Khmers", "Toltecs", "Jurchens", "Mongols", "Delhi", "Venice", "Mali", "Mamluks",
      "Majapahit", "Ming", "Timurids", "Zimbabwe", "Aztecs", "Incas", "Ottomans", "Portugal", "Songhai", "Castile",
      "Mughals", "Safavids", "Muscovy", "Tokugawa", "Netherlands", "Manchus", "Sweden", "Austria", "Dzungars",
      "Marathas", "Russia", "Britain", "French", "Comanches", "Zulus", "United States", "Brazilians", "Italians",
      "Prussia", "Japan", "Ethiopia"]) and all(each_ in Epoch for each_ in ["I", "II", "III", "IV", "V", "VI", "VII",
      "VIII"]) and all(each_ in Player for each_ in [1]) and all(each_ in Holder for each_ in [0])
      and all(each_ in Walls for each_ in ["none", "fort", "fortress"]) and all(each_ in Site for each_ in ["none",
      "city", "capital"]) and all(each_ in Approach for each_ in ["easy", "hard", "landing"])
      and all(each_ in Face for each_ in [0]) and all(each_ in Spot for each_ in ["Arabian Peninsula", "Caucasus",
      "Eastern Anatolia", "Levant", "Lower Tigris", "Middle Tigris", "Palestine", "Persian Plateau",
      "Persian Salt Desert", "Upper Tigris", "Western Anatolia", "Zagros", "Libya", "Nile Delta", "Nubia",
      "Shatts Plateau", "Upper Nile", "Chekiang", "Great Plain of China", "Manchurian Plain", "Si-Kyang", "Szechwan",
      "Wei River", "Yangtze Kiang", "Yellow River", "Ceylon", "Eastern Deccan", "Eastern Ghats", "Ganges Delta",
      "Ganges Valley", "Hindu Kush", "Lower Indus", "Upper Indus", "Western Deccan", "Western Ghats", "Balkans",
      "Central Massif", "Crete", "Dalmatia", "Morea", "Northern Apennines", "Pindus", "Pyrenees", "Southern Apennines",
      "Southern Iberia", "Western Iberia", "Albion", "Baltic Seaboard", "Central Europe", "Danubia", "Highlands",
      "Ireland", "Lower Rhine", "Northern Gaul", "Scandinavia", "Western Gaul", "East Indies", "Irrawaddy",
      "Malayan Peninsula", "Mekong", "Sumatra", "Dnieper", "Eastern Steppe", "Mongolia", "North European Plain",
      "Tarim Basin", "Turanian Plain", "Western Steppe", "Appalachia", "Central America", "Deep South", "Great Lakes",
      "Great Plains", "Mexican Valley", "Pacific Seaboard", "West Indies", "Brazil", "Guiana Highlands",
      "Northern Andes", "Patagonia", "Southern Andes", "Central Africa", "Congo Basin", "East Africa", "Gold Coast",
      "Madagascar", "Southern Africa", "Hokkaido", "Honshu", "Korean Peninsula", "Australia", "New Guinea", "Elam",
      "Niger", "none"]) and all(each_ in Region for each_ in ["China", "India", "Italy", "Spain", "France", "Germany",
      "Europe", "Persia"]) and all(each_ in Scenario for each_ in [1])
      and all(each_ in Setup for each_ in [-1500, -500, 285, 865]) and all(each_ in Phase for each_ in ["shuffling",
      "dealing_cards", "first_hands", "disasters", "empires", "preparing", "founding", "expanding", "fighting",
      "sharing", "building", "revolts", "over"]) and all(each_ in Occasion for each_ in ["no_deal", "opening",
      "after_a_turn", "between_epochs"]) and all(each_ in Stage for each_ in ["in_deck", "in_hand", "announced",
      "rising", "played", "out_of_play"]) and all(each_ in Monument for each_ in ["none", "face_up", "turned"])
      and all(each_ in Deck for each_ in ["disaster", "revolt", "political", "military", "leader", "defensive",
      "handicap"]) and all(each_ in Effect for each_ in ["plague", "famine", "earthquake", "flood", "volcano",
      "uprising", "ally", "empire_revives", "evangelism", "hill_forts", "resources_deplete", "special_resource",
      "trade", "ship_building", "attack_die", "naval_bonus", "recruitment", "cancel_disaster", "cancel_revolt",
      "ambush"])
      and all(each_ in Year for each_ in [-2400, -2100, -1800, -1600, -1500, -1200, -900, -600, -500, -300, -100, 250, 285, 450, 650, 850, 865, 950, 1050, 1150, 1200, 1275, 1350, 1425, 1475, 1550, 1625, 1700, 1750, 1800, 1850, 1900])
      and all(each_ in Card for each_ in ["Flood of Ur", "Thera", "Plague of Athens", "Antioch Earthquake",
      "Chinese Famine", "Black Death", "Fall of Akkad", "Persian Satraps", "Gallic Rising", "Reconquista",
      "Indian Mutiny", "Alliance", "Restoration", "Missionaries", "Hill Forts", "Cedars Felled", "Tin Mines",
      "Caravans", "Shipyards", "Chariots", "Cannon", "Triremes", "Great King", "Lawgiver", "Strategist", "Granaries",
      "Loyal Governors", "Ambush", "Weak King", "Court Intrigue", "Civil War"])
      and all(each_ in Disaster for each_ in ["Flood of Ur", "Thera", "Plague of Athens", "Antioch Earthquake",
      "Chinese Famine", "Black Death"]) and all(each_ in Revolt for each_ in ["Fall of Akkad", "Persian Satraps",
      "Gallic Rising", "Reconquista", "Indian Mutiny"]) and all(each_ in Tactic for each_ in ["Alliance",
      "Restoration", "Missionaries", "Hill Forts", "Cedars Felled", "Tin Mines", "Caravans", "Shipyards", "Chariots",
      "Cannon", "Triremes", "Great King", "Lawgiver", "Strategist"])
      and all(each_ in Defence for each_ in ["Granaries", "Loyal Governors", "Ambush"])
      and all(each_ in Handicap for each_ in ["Weak King", "Court Intrigue", "Civil War"])
      and all(each_ in Realm for each_ in ["Sumer", "Egypt", "Indus Valley", "Minoans", "Akkad", "Elamites", "Gutians",
      "Xia", "Kerma", "Babylonia", "Hyksos", "Hittites", "Shang", "Mycenae", "Aryans", "Sea Peoples", "Zhou", "Olmecs",
      "Phoenicia", "Assyria", "Kush", "Scythians", "Etruscans", "Persians", "Athens", "Carthage", "Celts", "Macedon",
      "Maurya", "Qin", "Rome", "Han", "Xiongnu", "Parthians", "Yamato", "Kushans", "Sassanids", "Aksum", "Guptas",
      "Maya", "Goths", "Huns", "Vandals", "Byzantium", "Tang", "Arabs", "Avars", "Tibetans", "Lombards", "Franks",
      "Srivijaya", "Ghana", "Vikings", "Kievan Rus", "Magyars", "Song", "Fatimids", "Ottonians", "Cholas", "Seljuks",
      "Normans", "Khmers", "Toltecs", "Jurchens", "Mongols", "Delhi", "Venice", "Mali", "Mamluks", "Majapahit", "Ming",
      "Timurids", "Zimbabwe", "Aztecs", "Incas", "Ottomans", "Portugal", "Songhai", "Castile", "Mughals", "Safavids",
      "Muscovy", "Tokugawa", "Netherlands", "Manchus", "Sweden", "Austria", "Dzungars", "Marathas", "Russia",
      "Britain", "French", "Comanches", "Zulus", "United States", "Brazilians", "Italians", "Prussia", "Japan",
      "Ethiopia", "none"]) and all(each_ in Event for each_ in ["Flood of Ur", "Thera", "Plague of Athens",
      "Antioch Earthquake", "Chinese Famine", "Black Death", "Fall of Akkad", "Persian Satraps", "Gallic Rising",
      "Reconquista", "Indian Mutiny", "none"]) and defined(border_terrain["Arabian Peninsula", "Arabian Peninsula"])
      and defined(border_strait["Arabian Peninsula", "Arabian Peninsula"])
      and defined(border_evidence["Arabian Peninsula", "Arabian Peninsula"]) and defined(kind["Arabian Peninsula"])
      and defined(area["Arabian Peninsula"]) and defined(resource["Arabian Peninsula"])
      and defined(map_x["Arabian Peninsula"]) and defined(map_y["Arabian Peninsula"])
      and defined(terrain["Arabian Peninsula", "Arabian Peninsula"]) and defined(worth["Middle East", "I"])
      and defined(epoch["Sumer"]) and defined(strength["Sumer"]) and defined(home["Sumer"])
      and defined(has_capital["Sumer"]) and defined(navigation["Sumer", "North Sea"]) and defined(region_area["China",
      "Middle East"]) and defined(region_land["China", "Arabian Peninsula"]) and defined(from_the_dawn[1])
      and defined(first_year[1]) and defined(last_year[1]) and defined(fewest_players[1]) and defined(most_players[1])
      and defined(minutes[1]) and defined(printed_shift[1]) and defined(epoch_of[-2400])
      and defined(setup_empire[-1500, "Arabian Peninsula"]) and defined(setup_seat[-1500, "Arabian Peninsula"])
      and defined(number["Sumer"]) and defined(earliest["Sumer"]) and defined(latest["Sumer"])
      and defined(barbarian["Sumer"]) and defined(armies_for["Sumer", 1]) and defined(caret["Sumer", "North Sea"])
      and defined(deck["Flood of Ur"]) and defined(effect["Flood of Ur"]) and defined(valid_from["Flood of Ur"])
      and defined(valid_until["Flood of Ur"]) and defined(figure["Flood of Ur"]) and defined(named_land["Flood of Ur"])
      and defined(all_lands["Flood of Ur"]) and defined(for_barbarians["Flood of Ur"])
      and defined(lists_land["Flood of Ur", "Arabian Peninsula"]) and defined(lists_region["Flood of Ur", "China"])
      and defined(scenario) and defined(players) and defined(non_barbarians) and defined(trading)
      and defined(epoch_points) and defined(simultaneous) and defined(revolt_target) and defined(tied_revolt_target)
      and defined(wins[1]) and defined(place_points[1]) and defined(epoch_winner) and defined(pile["Sumer"])
      and defined(shifts_made) and defined(dawning) and defined(phase) and defined(year) and defined(active)
      and defined(hand[1]) and defined(strength_played[1]) and defined(occasion) and defined(to_distribute[1])
      and defined(distributor) and defined(passed_on) and defined(last_mover) and defined(last_receiver)
      and defined(last_chooser) and defined(just_discarded) and defined(stage["Sumer"]) and defined(ruler["Sumer"])
      and defined(drawn) and defined(pieces["Sumer"]) and defined(garrison["Arabian Peninsula"])
      and defined(defences["Arabian Peninsula"]) and defined(town["Arabian Peninsula"])
      and defined(victories["Arabian Peninsula"]) and defined(holder["Arabian Peninsula"])
      and defined(realm["Arabian Peninsula"]) and defined(monument["Arabian Peninsula"]) and defined(afloat["Sumer",
      "North Sea"]) and defined(had_fleets["Sumer"]) and defined(lodging["Sumer"])
      and defined(fresh["Arabian Peninsula"]) and defined(before_conquest["Arabian Peninsula"]) and defined(front)
      and defined(approach) and defined(monuments_built) and defined(undealt["Flood of Ur"])
      and defined(held_by["Flood of Ur"]) and defined(played_on["Flood of Ur"])
      and defined(depleted["Arabian Peninsula"]) and defined(ally_of["Sumer"])
      and defined(passed_by["Arabian Peninsula"]) and defined(revived["Sumer"]) and defined(traded_with["Sumer"])
      and defined(free_fleets) and defined(last_land) and defined(port["North Sea"]) and defined(event)
      and defined(instigator) and defined(in_revolt) and defined(at_risk["Arabian Peninsula"]) and defined(rolling)
      and defined(vp[1]) and defined(epoch_total[1]) and defined(edition) and defined(cards_shifted)
      and defined(shortest_scenarios) and defined(printed_matter) and defined(in_a_row) and defined(pass_to_oneself)
      and defined(must_pass_between_epochs) and defined(history_card) and defined(advice)
      and defined(tie_with_a_garrison) and defined(recruitment_base) and defined(optional_fleets)
      and defined(own_lands) and defined(handicap_epoch) and defined(handing_over) and defined(forts_in_disasters)
      and defined(buildings_fall) and defined(majority) and defined(third_with_no_points)
      and defined(may_enter("Arabian Peninsula", "Arabian Peninsula")) and defined(is_difficult("Arabian Peninsula",
      "Arabian Peninsula")) and defined(most_pieces("Arabian Peninsula")) and defined(attack_dice)
      and defined(defence_dice("Arabian Peninsula")) and defined(rolls_up_to(1, 1))
      and defined(rolls_with_highest(1, 1)) and defined(margin(1, 1, "Arabian Peninsula"))
      and defined(attacker_loses(1, 1, "Arabian Peninsula")) and defined(defender_loses(1, 1, "Arabian Peninsula"))
      and defined(fort_falls_first("Arabian Peninsula")) and defined(in_region("Arabian Peninsula",
      "Arabian Peninsula")) and defined(may_sail("Arabian Peninsula", "Arabian Peninsula"))
      and defined(is_american("Arabian Peninsula")) and defined(may_cross("Arabian Peninsula", "Arabian Peninsula",
      "Arabian Peninsula")) and defined(first_epoch) and defined(last_epoch)
      and defined(first_holder("Arabian Peninsula")) and defined(first_realm("Arabian Peninsula"))
      and defined(first_town("Arabian Peninsula")) and defined(shift) and defined(rank_of("I")) and defined(breaks)
      and defined(shifts_left) and defined(giving_pile) and defined(taking_pile)
      and defined(is_on_top("Arabian Peninsula")) and defined(top_pile) and defined(deck_is_empty)
      and defined(dawn_hands_dealt) and defined(dealt_at_dawn("Arabian Peninsula"))
      and defined(during("Arabian Peninsula")) and defined(now) and defined(mover)
      and defined(is_due("Arabian Peninsula")) and defined(any_due) and defined(any_rising)
      and defined(turn_order("Arabian Peninsula")) and defined(coming_year) and defined(is_last_year)
      and defined(epoch_is_ending) and defined(year_can_end) and defined(is_in_play("Arabian Peninsula"))
      and defined(is_history("Arabian Peninsula")) and defined(card_is_up) and defined(armies_of(1))
      and defined(is_behind(1, 1)) and defined(is_waiting(1)) and defined(next_to_open) and defined(may_draw(1))
      and defined(needs_distributor) and defined(is_tied) and defined(cards_between_epochs("I"))
      and defined(ban_reaches_the_round) and defined(may_pass_to_oneself) and defined(must_pass) and defined(may_pass)
      and defined(may_decide) and defined(may_receive(1)) and defined(may_discard) and defined(is_deadlocked)
      and defined(is_as_play_leaves_it) and defined(hasbro_combat) and defined(cover_at("Arabian Peninsula"))
      and defined(victories_needed("Arabian Peninsula")) and defined(recruits("Arabian Peninsula", 1))
      and defined(base_above_six("Arabian Peninsula", 1)) and defined(base_armies("Arabian Peninsula", 1))
      and defined(fleets_are_pieces) and defined(is_held("Arabian Peninsula")) and defined(is_own("Arabian Peninsula"))
      and defined(has_reached("Arabian Peninsula")) and defined(is_shared("Arabian Peninsula"))
      and defined(may_leave("Arabian Peninsula")) and defined(is_step("Arabian Peninsula", "Arabian Peninsula"))
      and defined(may_launch) and defined(price("Arabian Peninsula")) and defined(is_defended("Arabian Peninsula"))
      and defined(bridged("Arabian Peninsula", "Arabian Peninsula")) and defined(approach_from("Arabian Peninsula",
      "Arabian Peninsula")) and defined(is_conquest("Arabian Peninsula")) and defined(plunder("Arabian Peninsula",
      "Arabian Peninsula")) and defined(has_to_share) and defined(shares_with("Arabian Peninsula"))
      and defined(must_settle) and defined(monuments_earned) and defined(may_build("Arabian Peninsula"))
      and defined(is_in_time("Arabian Peninsula")) and defined(is_playable("Arabian Peninsula"))
      and defined(has_effect("Arabian Peninsula")) and defined(total_of("Arabian Peninsula"))
      and defined(recruitment_bonus) and defined(naval_edge) and defined(has_resource("Arabian Peninsula"))
      and defined(special_monuments) and defined(recruits_more("Arabian Peninsula"))
      and defined(builds_ships("Arabian Peninsula")) and defined(may_use("Arabian Peninsula"))
      and defined(is_on_board("Arabian Peninsula")) and defined(is_earlier("Arabian Peninsula"))
      and defined(touches("Arabian Peninsula", "Arabian Peninsula")) and defined(meets("Arabian Peninsula",
      "Arabian Peninsula")) and defined(is_of_epoch("Arabian Peninsula", "Arabian Peninsula"))
      and defined(suits("Arabian Peninsula", "Arabian Peninsula")) and defined(is_listed("Arabian Peninsula",
      "Arabian Peninsula")) and defined(next_at_risk) and defined(any_at_risk)
      and defined(is_indicated("Arabian Peninsula")) and defined(bracket) and defined(seeks_target)
      and defined(share_of("Arabian Peninsula")) and defined(largest_share)
      and defined(is_largest("Arabian Peninsula")) and defined(tie_for_largest)
      and defined(has_majority("Arabian Peninsula")) and defined(rebel_chooses)
      and defined(lands_held(1, "Arabian Peninsula")) and defined(standing(1, "Arabian Peninsula"))
      and defined(prize("Arabian Peninsula")) and defined(holdings(1)) and defined(is_over) and defined(final_score(1))
      and defined(players_ahead(1)) and defined(shares_a_place(1)) and defined(laps(1)) and defined(award(1, 1))
      and defined(final_epoch_points(1)) and defined(points_are_due)
  uses-siege:
    in: siege
    always: |
      all(each_ in Land for each_ in ["Zagros"]) and all(each_ in Ground for each_ in ["Zagros"])
      and all(each_ in Empire for each_ in ["Akkad"]) and defined(attackers) and defined(defenders) and defined(site)
      and defined(walls) and defined(is_taken)
  uses-recruiting:
    in: recruiting
    always: |
      defined(empire) and defined(modified_roll)
  uses-shuffle:
    in: shuffle
    always: |
      all(each_ in Epoch for each_ in ["I", "II", "III"]) and all(each_ in Empire for each_ in [1])
  uses-dawn:
    in: dawn
    always: |
      defined(dealt[1])
  uses-deal:
    in: deal
    always: |
      all(each_ in Player for each_ in [1]) and all(each_ in Holder for each_ in [0]) and defined(turns)
      and defined(turns_left)
  uses-revolt:
    in: revolt
    always: |
      all(each_ in Land for each_ in ["Central Massif", "Western Gaul", "Northern Gaul", "Lower Rhine",
      "Central Europe"]) and all(each_ in Empire for each_ in ["Rome", "Goths", "Franks"])
      and all(each_ in Realm for each_ in ["none", "Rome", "Goths", "Franks"])
  uses-epoch-end:
    in: epoch-end
    always: |
      all(each_ in Player for each_ in [1])
