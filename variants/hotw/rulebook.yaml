format: 1
title: History of the World, on a reconstructed board

sets:
  Space: {file: spaces.csv, column: space}
  Land: {file: spaces.csv, column: space, where: {kind: land}}
  Ground: {file: spaces.csv, column: space, where: {kind: [land, barren]}} # for overlays that enter barren Lands
  Water: {file: spaces.csv, column: space, where: {kind: [sea, ocean]}}
  Area: {file: areas.csv, column: area}
  Empire: {file: empires.csv, column: empire}
  Epoch: [I, II, III, IV, V, VI, VII]
  Player: [Red, Blue, Green, Yellow, Purple, Orange]
  Holder: [Nobody, Red, Blue, Green, Yellow, Purple, Orange]
  Walls: [none, fort, fortress]
  Site: [none, city, capital]
  Approach: [easy, hard, landing]
  Face: 0..6 # the highest die rolled; 0 when no dice are rolled

tables:
  kind[Space]: {file: spaces.csv, type: [land, barren, sea, ocean]}
  area[Land]: {file: spaces.csv, where: {kind: land}}
  resource[Land]: {file: spaces.csv, where: {kind: land}}
  map_x[Space]: {file: spaces.csv, column: x, default: 0}
  map_y[Space]: {file: spaces.csv, column: y, default: 0}
  # `difficult` hinders an attack from the first space into the second; `rugged` hinders both ways.
  terrain[Space, Space]: {file: borders.csv, keys: [from, to], type: [open, difficult, rugged], default: open}
  worth[Area, Epoch]: {file: areas.csv}
  epoch[Empire]: {file: empires.csv}
  strength[Empire]: {file: empires.csv}
  home[Empire]: {file: empires.csv, column: start}
  has_capital[Empire]: {file: empires.csv, column: capital}
  # `plus` takes in the Seas that border the water.
  navigation[Empire, Water]: {file: navigation.csv, column: range, type: [none, alone, plus], default: none}

board: {spaces: Space, file: borders.csv}

readings:
  edition:
    options: [1993, 2001]
    text: Avalon Hill's edition of 1993, or Hasbro's of 2001.

define:
  # The board
  may_enter(who, place): >
    place in Land or place in Water and (
      navigation[who, place] != none
      or kind[place] == sea and any(navigation[who, w] == plus for w in neighbours(place) if w in Water))
  is_difficult(a, b): terrain[a, b] != open or terrain[b, a] == rugged
  most_pieces(place): 1 if edition == 2001 else 3 if place in Land else 2

  # One round of combat. Each side keeps its highest die.
  attack_dice: 2
  defence_dice(way): 1 if way == easy else 3 if way == landing and edition == 2001 else 2
  rolls_up_to(face, dice): face if dice == 1 else face * face if dice == 2 else face * face * face
  rolls_with_highest(face, dice): >
    face == 0 if dice == 0 else 0 if face == 0 else rolls_up_to(face, dice) - rolls_up_to(face - 1, dice)
  margin(attack, defence, cover): attack - defence - (cover != none)
  attacker_loses(attack, defence, cover): >
    margin(attack, defence, cover) < 0
    or margin(attack, defence, cover) == 0 and (edition == 2001 or cover == fortress)
  defender_loses(attack, defence, cover): >
    margin(attack, defence, cover) > 0 or margin(attack, defence, cover) == 0 and edition == 2001
  fort_falls_first(cover): edition == 2001 and cover != none

scenes:
  battle:
    choices:
      approach: Approach
      walls: Walls
    state:
      attackers: 0..1 = 1
      defenders: 0..1 = 1
      defences: {type: Walls, start: walls}
    actions:
      round:
        text: One army attacks one army, until either is lost.
        told: attack
        results:
          both lost: attackers + defenders == 0
          won: defenders == 0
          beaten off: attackers == 0
          fort razed: defences != before(defences)
        roll:
          attack: {from: Face, weight: "rolls_with_highest(attack, attack_dice)"}
          defence: {from: Face, weight: "rolls_with_highest(defence, defence_dice(approach))"}
        do: |
          attackers -= attacker_loses(attack, defence, defences)
          if defender_loses(attack, defence, defences):
              if fort_falls_first(defences):
                  defences = none
              else:
                  defenders -= 1
    end: attackers == 0 or defenders == 0

  position:
    sets:
      Refuge: Land
    add:
      sets: {Refuge: [none]}
    choices:
      empire: Empire
      mover: Player
      points[Player]: {type: 0..999, default: 0}
      owner[Space]: {type: Holder, default: Nobody}
      armies[Space]: {type: 0..3, default: 0}
      walls[Land]: {type: Walls, default: none}
      site[Land]: {type: Site, default: none}
      monument[Land]: {type: bool, default: false}
      refuge: {type: Refuge, default: none}
    rules:
      owned:
        text: A space has an owner when it holds armies or fleets, and only then.
        for: {s: Space}
        require: (owner[s] != Nobody) == (armies[s] > 0)
      barren:
        text: Nobody holds a barren Land or an Ocean.
        for: {s: Space}
        when: kind[s] in [barren, ocean]
        require: armies[s] == 0
      stacking:
        text: A Land holds at most three armies, and a Sea two fleets. In 2001 the limit is one.
        for: {s: Space}
        require: armies[s] <= most_pieces(s)
      manned:
        text: A fort or a fortress stands only with an army.
        for: {s: Land}
        require: implies(walls[s] != none, armies[s] > 0)
      no-fortress:
        text: The 2001 edition has forts only.
        for: {s: Land}
        require: walls[s] != fortress or edition == 1993
      retreat:
        text: >
          An occupant of the start Land may retreat only to an adjacent Land of its own that has room for it.
          The player's own older armies simply give way.
        require: >
          refuge == none or adjacent(home[empire], refuge)
          and owner[home[empire]] not in [Nobody, mover] and owner[refuge] == owner[home[empire]]
          and armies[refuge] < most_pieces(refuge)
    state:
      holder[Space]: {type: Holder, start: owner}
      garrison[Space]: {type: 0..3, start: armies}
      defences[Land]: {type: Walls, start: walls}
      town[Land]: {type: Site, start: site}
    define:
      lands_held(p, a): sum(holder[s] == p for s in Land if area[s] == a)
      standing(p, a): >
        3 if all(holder[s] == p for s in Land if area[s] == a)
        else 2 if lands_held(p, a) >= 3 and all(lands_held(p, a) > lands_held(q, a) for q in Player if q != p)
        else 1 if lands_held(p, a) >= 1 else 0
      prize(s): (2 if town[s] == capital else 1 if town[s] == city else 0) + monument[s]
      holdings(p): >
        sum(worth[a, epoch[empire]] * standing(p, a) for a in Area)
        + sum(prize(s) for s in Land if holder[s] == p)
        + sum(holder[s] == p for s in Water if kind[s] == sea)

  turn:
    extends: position
    readings:
      own_lands:
        options: [spared, sacked]
        text: Whether replacing the player's own older army is a conquest, which reduces a capital or a city.
    state:
      reached[Space]: bool = false
      pieces: {type: 0..30, start: "strength[empire]"}
      founded: bool = false
      finished: bool = false
    define:
      is_defended(s): holder[s] != mover and garrison[s] > 0
      cover_at(s): defences[s] if s in Land else none
      bridged(a, b): not defined(border_strait[a, b]) or reached[border_strait[a, b]]
      approach(a, b): >
        easy if b in Water else landing if a in Water
        else hard if is_difficult(a, b) or not bridged(a, b) else easy
      piece_cost(s): 0 if s in Water and edition == 2001 else 1
      new_monuments: sum(reached[s] for s in Land if resource[s]) // 2
      score: holdings(mover) + new_monuments
      to_pass_the_leader: max(points[p] for p in Player if p != mover) - points[mover] + 1
    procedures:
      occupy(s): |
        if s in Land and (holder[s] != mover or own_lands == sacked):
            town[s] = city if town[s] == capital else none
            defences[s] = none
        if kind[s] != ocean:
            holder[s] = mover
            garrison[s] = 1
        reached[s] = true
      fight(s, attack, defence): |
        beaten = attacker_loses(attack, defence, cover_at(s))
        if beaten:
            pieces -= piece_cost(s)
        if defender_loses(attack, defence, cover_at(s)):
            if fort_falls_first(cover_at(s)):
                defences[s] = none
            else:
                garrison[s] -= 1
        if garrison[s] == 0 and beaten:
            holder[s] = Nobody
        elif garrison[s] == 0:
            occupy(s)
    triggers:
      founding:
        text: An empire begins with one army, and any capital, in its start Land. Whoever was there retreats or is removed.
        when: not founded
        do: |
          if refuge != none:
              garrison[refuge] = min(garrison[refuge] + garrison[home[empire]], most_pieces(refuge))
          occupy(home[empire])
          if has_capital[empire]:
              town[home[empire]] = capital
          pieces -= 1
          founded = true
    expansions:
      expand:
        text: >
          An army enters a Land, or a fleet enters a water that the empire may navigate, next to a piece of this turn.
          A rival's pieces there must be beaten first.
        told:
          land in {target} from {origin}: is_defended(target) and origin in Water and target in Land
          attack {target} from {origin}: is_defended(target)
          enter {target} from {origin}: otherwise
        results:
          taken: reached[target] and before(is_defended(target))
          both lost: pieces < before(pieces) and garrison[target] < before(garrison[target]) and not reached[target]
          fort razed: cover_at(target) != before(cover_at(target)) and not reached[target]
          beaten off: pieces < before(pieces) and not reached[target]
          a defender falls: garrison[target] < before(garrison[target]) and not reached[target]
        taken: reached
        pieces: pieces
        stop: finished
        when: may_enter(empire, target)
        cost: piece_cost(target)
        roll:
          attack: {from: Face, weight: "rolls_with_highest(attack, attack_dice * is_defended(target))"}
          defence:
            from: Face
            weight: rolls_with_highest(defence, defence_dice(approach(origin, target)) * is_defended(target))
        do: |
          if is_defended(target):
              fight(target, attack, defence)
          else:
              occupy(target)
    actions:
      reinforce:
        text: One more army or fleet joins a piece of this turn.
        told: reinforce {place}
        pick: {place: Space}
        when: reached[place] and pieces >= 1 and kind[place] != ocean and garrison[place] < most_pieces(place)
        do: |
          garrison[place] += 1
          pieces -= 1
      fortify:
        text: One piece builds a fort in a Land of this turn, and a second makes it a fortress.
        told: fortify {place}
        pick: {place: Land}
        when: reached[place] and pieces >= 1 and (defences[place] == none or defences[place] == fort and edition == 1993)
        do: |
          defences[place] = fort if defences[place] == none else fortress
          pieces -= 1
    end: finished

claims:
  plain-attack-odds:
    text: One army beats one army over an open border.
    in: battle
    given: approach == easy and walls == none
    odds: attackers == 1
    expect: 25/36
  difficult-attack-odds:
    text: One army beats one army across difficult terrain.
    in: battle
    given: approach == hard and walls == none
    odds: attackers == 1
    expect: 1/2
  fort-attack-odds:
    text: One army beats one army in a fort, over an open border.
    in: battle
    given: approach == easy and walls == fort
    odds: attackers == 1
    expect: 90/181
  fortress-attack-odds:
    text: One army beats one army in a fortress, over an open border.
    in: battle
    given: approach == easy and walls == fortress
    odds: attackers == 1
    expect: 5/12
  landing-odds:
    text: One army beats one army from the sea.
    in: battle
    given: approach == landing and walls == none
    odds: attackers == 1
    expect: 1/2
