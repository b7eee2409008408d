format: 1
extends: great-war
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
      "Bay of Bengal", "Atlantic Ocean", "Indian Ocean", "Pacific Ocean"])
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
      "Honshu", "Korean Peninsula", "Australia", "New Guinea"])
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
      "Plateau of Tibet", "Sahara Desert", "Siberia", "Syrian Desert", "The Outback"])
      and all(each_ in Water for each_ in ["North Sea", "Caribbean Sea", "Black Sea", "Red Sea", "South China Sea",
      "Sea of Japan", "Eastern Mediterranean", "Western Mediterranean", "Bay of Bengal", "Atlantic Ocean",
      "Indian Ocean", "Pacific Ocean"]) and all(each_ in Area for each_ in ["Middle East", "North Africa", "China",
      "India", "Southern Europe", "Northern Europe", "South-East Asia", "Eurasia", "North America", "South America",
      "Sub-Saharan Africa", "Nippon", "Australasia"]) and all(each_ in Empire for each_ in ["Russia", "Manchu Dynasty",
      "Netherlands", "France", "Britain", "United States", "Germany"]) and all(each_ in Epoch for each_ in ["I", "II",
      "III", "IV", "V", "VI", "VII"]) and all(each_ in Player for each_ in ["Red", "Blue", "Green", "Yellow", "Purple",
      "Orange"]) and all(each_ in Holder for each_ in ["Nobody", "Red", "Blue", "Green", "Yellow", "Purple", "Orange"])
      and all(each_ in Walls for each_ in ["none", "fort", "fortress"]) and all(each_ in Site for each_ in ["none",
      "city", "capital"]) and all(each_ in Approach for each_ in ["easy", "hard", "landing"])
      and all(each_ in Face for each_ in [0]) and all(each_ in Order for each_ in ["expand", "retake", "stand"])
      and defined(border_terrain["Arabian Peninsula", "Arabian Peninsula"])
      and defined(border_strait["Arabian Peninsula", "Arabian Peninsula"])
      and defined(border_evidence["Arabian Peninsula", "Arabian Peninsula"]) and defined(kind["Arabian Peninsula"])
      and defined(area["Arabian Peninsula"]) and defined(resource["Arabian Peninsula"])
      and defined(map_x["Arabian Peninsula"]) and defined(map_y["Arabian Peninsula"])
      and defined(terrain["Arabian Peninsula", "Arabian Peninsula"]) and defined(worth["Middle East", "I"])
      and defined(epoch["Russia"]) and defined(strength["Russia"]) and defined(home["Russia"])
      and defined(has_capital["Russia"]) and defined(navigation["Russia", "North Sea"]) and defined(counters["Russia"])
      and defined(allowance["Russia"]) and defined(most_in_a_land["Russia"]) and defined(per_conquest["Russia"])
      and defined(per_resource["Russia"]) and defined(named_for["Russia", "Arabian Peninsula"]) and defined(edition)
      and defined(may_enter("Arabian Peninsula", "Arabian Peninsula")) and defined(is_difficult("Arabian Peninsula",
      "Arabian Peninsula")) and defined(most_pieces("Arabian Peninsula")) and defined(attack_dice)
      and defined(defence_dice("Arabian Peninsula")) and defined(rolls_up_to(1, 1))
      and defined(rolls_with_highest(1, 1)) and defined(margin(1, 1, "Arabian Peninsula"))
      and defined(attacker_loses(1, 1, "Arabian Peninsula")) and defined(defender_loses(1, 1, "Arabian Peninsula"))
      and defined(fort_falls_first("Arabian Peninsula"))
  uses-orders:
    in: orders
    always: |
      defined(mover) and defined(holder["Arabian Peninsula"]) and defined(veteran["Arabian Peninsula"])
      and defined(takes_turn["Russia"]) and defined(german_armies) and defined(manchu_order)
      and defined(points_without_conquest["Russia"]) and defined(german_threshold) and defined(empty_lands)
      and defined(start_lands) and defined(your_control) and defined(holds(1, "Arabian Peninsula"))
      and defined(empire_holds(1, "Arabian Peninsula")) and defined(may_start("Arabian Peninsula",
      "Arabian Peninsula")) and defined(start_count("Arabian Peninsula")) and defined(room("Arabian Peninsula"))
      and defined(mustered("Arabian Peninsula")) and defined(starts_together("Arabian Peninsula"))
      and defined(needs_no_land("Arabian Peninsula")) and defined(atlantic) and defined(may_land("Arabian Peninsula",
      "Arabian Peninsula")) and defined(manchuria) and defined(rebels("Arabian Peninsula"))
      and defined(secure("Arabian Peninsula")) and defined(security_points) and defined(is_rich("Arabian Peninsula"))
      and defined(reward("Arabian Peninsula", "Arabian Peninsula", 1)) and defined(in_the_north("Arabian Peninsula"))
      and defined(ends_with(1, "Arabian Peninsula")) and defined(dominates_the_north("Arabian Peninsula"))
      and defined(german_bonus) and defined(german_penalty) and defined(adjustment("Arabian Peninsula"))
      and defined(last_holder("Arabian Peninsula")) and defined(last_veteran("Arabian Peninsula")) and defined(side(1))
      and defined(has_start("Arabian Peninsula"))
  uses-result:
    in: result
    always: |
      all(each_ in Piece for each_ in [1]) and defined(conquers[1]) and defined(loser[1]) and defined(rich[1])
      and defined(holder_at_end["Arabian Peninsula"]) and defined(veteran_at_end["Arabian Peninsula"])
      and defined(open_sea("Arabian Peninsula", "Arabian Peninsula")) and defined(fewest_starts("Arabian Peninsula"))
      and defined(marchers("Arabian Peninsula")) and defined(within_means("Arabian Peninsula"))
      and defined(is_a_turn_of("Arabian Peninsula")) and defined(taken_from("Arabian Peninsula", "Arabian Peninsula"))
      and defined(conquests("Arabian Peninsula")) and defined(gain("Arabian Peninsula"))
  uses-cup:
    in: cup
    always: |
      defined(played["Russia"]) and defined(to_come["Russia"]) and defined(empire) and defined(finished)
      and defined(first) and defined(all_seven)
  uses-seats:
    in: seats
    always: |
      defined(played_by["Russia"]) and defined(empires_each)
  uses-war:
    in: war
    always: |
      all(each_ in Refuge for each_ in ["Arabian Peninsula", "Caucasus", "Eastern Anatolia", "Levant", "Lower Tigris",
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
      "Honshu", "Korean Peninsula", "Australia", "New Guinea", "none"]) and defined(points["Red"])
      and defined(owner["Arabian Peninsula"]) and defined(armies["Arabian Peninsula"])
      and defined(walls["Arabian Peninsula"]) and defined(older["Arabian Peninsula"]) and defined(willing["Red"])
      and defined(garrison["Arabian Peninsula"]) and defined(defences["Arabian Peninsula"])
      and defined(town["Arabian Peninsula"]) and defined(reached["Arabian Peninsula"]) and defined(pieces)
      and defined(unplaced) and defined(waiting["Arabian Peninsula"]) and defined(base["Arabian Peninsula"])
      and defined(fort_due) and defined(won["Russia"]) and defined(lost["Red"]) and defined(own_lands)
      and defined(armies_march) and defined(own_fleets) and defined(willing_ally)
      and defined(lands_held("Arabian Peninsula", "Arabian Peninsula")) and defined(standing("Arabian Peninsula",
      "Arabian Peninsula")) and defined(is_defended("Arabian Peninsula")) and defined(cover_at("Arabian Peninsula"))
      and defined(bridged("Arabian Peninsula", "Arabian Peninsula")) and defined(approach("Arabian Peninsula",
      "Arabian Peninsula")) and defined(piece_cost("Arabian Peninsula")) and defined(score) and defined(marching)
      and defined(may_place("Arabian Peninsula")) and defined(tied) and defined(has_piece("Arabian Peninsula"))
      and defined(british_site("Arabian Peninsula")) and defined(french_site("Arabian Peninsula"))
      and defined(is_allied("Arabian Peninsula")) and defined(must_use_ally)
      and defined(own_fleet("Arabian Peninsula")) and defined(carries("Arabian Peninsula", "Arabian Peninsula"))
      and defined(may_attack("Arabian Peninsula", "Arabian Peninsula"))
      and defined(attack_weight(1, "Arabian Peninsula")) and defined(defence_weight(1, "Arabian Peninsula",
      "Arabian Peninsula")) and defined(total("Arabian Peninsula")) and defined(leads("Arabian Peninsula"))
