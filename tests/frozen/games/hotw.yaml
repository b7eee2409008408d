format: 1
extends: hotw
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
      and all(each_ in Face for each_ in [0]) and defined(border_terrain["Arabian Peninsula", "Arabian Peninsula"])
      and defined(border_strait["Arabian Peninsula", "Arabian Peninsula"])
      and defined(border_evidence["Arabian Peninsula", "Arabian Peninsula"]) and defined(kind["Arabian Peninsula"])
      and defined(area["Arabian Peninsula"]) and defined(resource["Arabian Peninsula"])
      and defined(map_x["Arabian Peninsula"]) and defined(map_y["Arabian Peninsula"])
      and defined(terrain["Arabian Peninsula", "Arabian Peninsula"]) and defined(worth["Middle East", "I"])
      and defined(epoch["Russia"]) and defined(strength["Russia"]) and defined(home["Russia"])
      and defined(has_capital["Russia"]) and defined(navigation["Russia", "North Sea"]) and defined(edition)
      and defined(may_enter("Arabian Peninsula", "Arabian Peninsula")) and defined(is_difficult("Arabian Peninsula",
      "Arabian Peninsula")) and defined(most_pieces("Arabian Peninsula")) and defined(attack_dice)
      and defined(defence_dice("Arabian Peninsula")) and defined(rolls_up_to(1, 1))
      and defined(rolls_with_highest(1, 1)) and defined(margin(1, 1, "Arabian Peninsula"))
      and defined(attacker_loses(1, 1, "Arabian Peninsula")) and defined(defender_loses(1, 1, "Arabian Peninsula"))
      and defined(fort_falls_first("Arabian Peninsula"))
  uses-battle:
    in: battle
    always: |
      defined(approach) and defined(walls) and defined(attackers) and defined(defenders) and defined(defences)
  uses-position:
    in: position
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
      "Honshu", "Korean Peninsula", "Australia", "New Guinea", "none"]) and defined(empire) and defined(mover)
      and defined(points["Red"]) and defined(owner["Arabian Peninsula"]) and defined(armies["Arabian Peninsula"])
      and defined(site["Arabian Peninsula"]) and defined(monument["Arabian Peninsula"]) and defined(refuge)
      and defined(holder["Arabian Peninsula"]) and defined(garrison["Arabian Peninsula"])
      and defined(town["Arabian Peninsula"]) and defined(lands_held("Arabian Peninsula", "Arabian Peninsula"))
      and defined(standing("Arabian Peninsula", "Arabian Peninsula")) and defined(prize("Arabian Peninsula"))
      and defined(holdings("Arabian Peninsula"))
  uses-turn:
    in: turn
    always: |
      defined(reached["Arabian Peninsula"]) and defined(pieces) and defined(founded) and defined(finished)
      and defined(own_lands) and defined(is_defended("Arabian Peninsula")) and defined(cover_at("Arabian Peninsula"))
      and defined(bridged("Arabian Peninsula", "Arabian Peninsula")) and defined(piece_cost("Arabian Peninsula"))
      and defined(new_monuments) and defined(score) and defined(to_pass_the_leader)
