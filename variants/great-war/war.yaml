# The sub-epoch as play: the cup, and then the cup with a turn on the board after each draw.
format: 1
extends: table.yaml

scenes:
  cup:
    choices:
      played[Empire]: bool
    rules:
      line-up:
        text: Epoch VII had at least one empire.
        require: any(played[e] for e in Empire)
    state:
      to_come[Empire]: {type: bool, start: played}
      empire: Empire = Russia # the latest to be drawn
      finished: bool = true
      first: Empire = Russia
    define:
      all_seven: all(played[e] for e in Empire)
    procedures:
      begin_turn(): |
        if all(to_come[e] == played[e] for e in Empire if e != empire):
            first = empire
    actions:
      draw:
        text: A counter is drawn from the cup. Those of an empire that has had its turn are ignored.
        cite: The Great War Sub-Epoch
        told: draw from the cup
        when: finished
        roll:
          counter: {from: Empire, weight: "counters[counter] * to_come[counter]"}
        do: |
          empire = counter
          to_come[counter] = false
          begin_turn()
    end: finished and not any(to_come[e] for e in Empire)

  seats:
    readings:
      empires_each:
        options: [one, several]
        text: Whether one player can have run more than one empire in Epoch VII.
    choices:
      played[Empire]: bool
      played_by[Empire]: Player
    rules:
      one-empire-each:
        text: No player ran two empires in Epoch VII.
        for: {p: Player}
        require: empires_each == several or sum(played[e] and played_by[e] == p for e in Empire) <= 1

  war:
    extends: [turn, table, cup, seats]
    remove:
      [choices.refuge, rules.retreat, state.founded, state.first, triggers, expansions, actions.fortify,
       choices.site, choices.monument, define.prize, define.new_monuments, define.holdings, define.to_pass_the_leader]
    readings:
      armies_march:
        options: [from_their_own_start, from_any_start]
        text: Whether an army expands only from where it was placed, or from any piece of this turn.
      own_fleets:
        options: [stay_in_port, carry_armies]
        text: Whether "as usual" lets armies cross the Seas that their player's fleets of Epoch VII still hold.
      willing_ally:
        options: [must_be_used, may_be_refused]
        text: Whether the United States may attack any Atlantic coast although an ally would carry its armies.
    choices:
      older[Land]: {type: bool, default: false} # held by an empire of an earlier Epoch
      willing[Player]: {type: bool, default: false} # to carry the American armies
    state:
      veteran[Land]: {type: bool, start: older}
      town[Land]: Site = none # nothing is scored for towns now
      unplaced: 0..4 = 0
      pieces: 0..4 = 0
      waiting[Space]: 0..3 = 0 # armies that were placed here, and are not yet used
      base[s in Space]: {type: Space, start: s} # where the army that reached this space was placed
      fort_due: bool = false
      won[Empire]: 0..99 = 0
      lost[Player]: 0..99 = 0
    define:
      side(e): played_by[e]
      mover: side(empire)
      marching: not finished and unplaced == 0
      may_place(s): unplaced > 0 and may_start(empire, s) and waiting[s] < most_in_a_land[empire]
      tied: armies_march == from_their_own_start and empire in [Netherlands, France, Germany]
      has_piece(s): pieces > 0 and reached[s] and (not tied or waiting[base[s]] > (start_lands == keep_one_army))
      british_site(s): named_for[Britain, s] == fort and empire_holds(Britain, s) and defences[s] != fortress
      french_site(s): played[France] and in_the_north(s) and empire_holds(France, s) and defences[s] != fortress

      is_allied(s): kind[s] == sea and any(willing[p] and holder[s] == p for p in Player if p != mover)
      must_use_ally: willing_ally == must_be_used and any(is_allied(s) for s in neighbours(atlantic))
      own_fleet(s): own_fleets == carry_armies and kind[s] == sea and holds(empire, s)
      carries(a, b): a in Water and is_allied(b) if empire == "United States" else empire != Britain and own_fleet(b)
      bridged(a, b): not defined(border_strait[a, b]) or own_fleet(border_strait[a, b])
      may_attack(a, b): >
        a in Land or (may_land(a, b) and (in_the_north(b) or not must_use_ally) if empire == "United States"
                      else empire != Britain)

      attack_weight(face, s): rolls_with_highest(face, attack_dice * is_defended(s))
      defence_weight(face, s, way): rolls_with_highest(face, defence_dice(way) * is_defended(s))

      gain(e): won[e] + adjustment(e) if played[e] else 0
      total(p): points[p] + sum(gain(e) for e in Empire if played_by[e] == p) - lost[p]
      leads(p): all(total(p) > total(q) for q in Player if q != p)
      payoff(p): leads(p)
      score: gain(empire)
    procedures:
      begin_turn(): |
        finished = false
        fort_due = empire == Britain
        if secure(empire):
            won[empire] = security_points
        elif needs_no_land(empire):
            pieces = allowance[empire]
            reached[atlantic] = empire == "United States"
        else:
            pieces = mustered(empire)
            unplaced = pieces
      assault(s, attack, defence): |
        loser = holder[s]
        earned = reward(empire, loser, is_rich(s))
        if is_defended(s):
            fight(s, attack, defence)
        else:
            occupy(s)
        if reached[s]:
            pieces -= 1
            won[empire] += earned
            if loser != Nobody:
                lost[loser] += earned
            if s in Land:
                veteran[s] = false
    actions:
      place:
        text: An army is placed in a start Land. Those of Russia, or of the Manchu, all go in one.
        cite: Great War Table
        told: place an army in {place}
        by: mover
        pick: {place: Land}
        when: may_place(place)
        do: |
          count = min(unplaced, most_in_a_land[empire] - waiting[place]) if starts_together(empire) else 1
          if start_lands == keep_one_army and not reached[place]:
              pieces -= 1
              garrison[place] = min(garrison[place] + 1, most_pieces(place))
          waiting[place] += count
          unplaced -= count
          reached[place] = true
      rebel:
        text: Manchu rebels who do not hold the Manchurian Plain attack it from within, before anything else.
        cite: Great War Table, Manchu Dynasty
        told: attack {manchuria} from within
        by: mover
        when: marching and pieces > 0 and rebels(empire)
        roll:
          attack: {from: Face, weight: "attack_weight(attack, manchuria)"}
          defence: {from: Face, weight: "defence_weight(defence, manchuria, easy)"}
        do: assault(manchuria, attack, defence)
        results:
          taken: reached[manchuria] and before(is_defended(manchuria))
          beaten off: pieces < before(pieces) and not reached[manchuria]
          a defender falls: garrison[manchuria] < before(garrison[manchuria]) and not reached[manchuria]
          fort razed: cover_at(manchuria) != before(cover_at(manchuria)) and not reached[manchuria]
      sail:
        text: A British fleet enters any Sea that its player does not hold, and fights whoever is there.
        cite: Great War Table, Britain
        told: sail into {target}
        by: mover
        pick: {target: Water}
        when: marching and pieces > 0 and open_sea(empire, target)
        roll:
          attack: {from: Face, weight: "attack_weight(attack, target)"}
          defence: {from: Face, weight: "defence_weight(defence, target, easy)"}
        do: assault(target, attack, defence)
        results:
          taken: reached[target] and before(is_defended(target))
          beaten off: pieces < before(pieces) and not reached[target]
          a defender falls: garrison[target] < before(garrison[target]) and not reached[target]
          fort razed: cover_at(target) != before(cover_at(target)) and not reached[target]
      fortify:
        text: Britain builds or upgrades one fort, in one of its three named Lands or in a French Land of Northern Europe.
        cite: Great War Table, Britain
        told: fortify {place}
        by: mover
        pick: {place: Land}
        when: fort_due and (british_site(place) or french_site(place))
        do: |
          defences[place] = fort if defences[place] == none else fortress
          fort_due = false
      embark:
        text: A fleet carries armies one Sea further, as a willing ally's does for the Americans.
        cite: Great War Table, United States
        told: embark from {origin} into {target}
        by: mover
        pick: {origin: Space, target: Water}
        when: >
          marching and has_piece(origin) and target in neighbours(origin) and not reached[target]
          and carries(origin, target)
        do: |
          reached[target] = true
          base[target] = base[origin]
      expand:
        text: >
          An army enters a Land next to a piece of this turn, with the usual combat. The Americans land in Northern
          Europe or, with no ally, on any Atlantic coast.
        cite: Great War Table
        told:
          attack {target} from {origin}: is_defended(target)
          enter {target} from {origin}: otherwise
        by: mover
        pick: {origin: Space, target: Land}
        when: >
          marching and has_piece(origin) and target in neighbours(origin) and not reached[target]
          and may_attack(origin, target)
        roll:
          attack: {from: Face, weight: "attack_weight(attack, target)"}
          defence: {from: Face, weight: "defence_weight(defence, target, approach(origin, target))"}
        do: |
          before = pieces
          assault(target, attack, defence)
          if tied:
              waiting[base[origin]] -= before - pieces
              if reached[target]:
                  base[target] = base[origin]
        results:
          taken: reached[target] and before(is_defended(target))
          beaten off: pieces < before(pieces) and not reached[target]
          a defender falls: garrison[target] < before(garrison[target]) and not reached[target]
          fort razed: cover_at(target) != before(cover_at(target)) and not reached[target]
      reinforce:
        text: A piece stays in its start Land, or joins another piece of this turn, if there is room.
        cite: The Great War Sub-Epoch
        told: reinforce {place}
        by: mover
        pick: {place: Space}
        when: >
          marching and has_piece(place) and (place in Land or empire == Britain) and garrison[place] < most_pieces(place)
        do: |
          garrison[place] += 1
          pieces -= 1
          if tied:
              waiting[base[place]] -= 1
          if place in Land:
              veteran[place] = false
      end-turn:
        text: The turn may end once the armies are placed, and Britain's fort too if it has a site of its own.
        cite: The Great War Sub-Epoch
        told: end the turn
        by: mover
        when: not (finished or any(may_place(s) or fort_due and british_site(s) for s in Land))
        do: |
          finished = true
          pieces = 0
          unplaced = 0
          fort_due = false
          for s in Space:
              reached[s] = false
              waiting[s] = 0
              base[s] = s
