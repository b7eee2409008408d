# One empire's turn: recruitment, founding, expansion, monuments and scoring.
format: 1

sets:
  Monument: [none, face_up, turned]

readings:
  recruitment_base:
    options: [as_printed, roll_up_to_six, whole_roll]
    missing: true
    text: >
      What the extra army for each point above 6 is added to: the card's figure for a 6, six armies, or the roll itself.
      The table that turns a roll into armies is on the sample card, which the text lacks.
  optional_fleets:
    options: [to_build, left_out]
    text: Fleets are "optional". An empire need not build any; or the players may leave them out, and sail for nothing.
  own_lands:
    options: [spared, sacked]
    text: Whether replacing the player's own older army is a conquest.

state:
  holder[s in Space]: {type: Holder, start: first_holder(s)}
  realm[s in Space]: {type: Realm, start: first_realm(s)} # none for a rebel's armies
  monument[Land]: Monument = none
  afloat[Empire, Water]: bool = false # where nobody holds the water
  had_fleets[Empire]: bool = false
  lodging[Empire]: bool = false # sharing its start Land, in simultaneous play
  # Of this turn only
  fresh[Land]: bool = false
  before_conquest[Land]: Site = none
  front: Space = Elam
  approach: Approach = easy
  monuments_built: 0..20 = 0

define:
  recruits(who, total): >
    max(1, base_armies(who, 1) - 1) if total < 1
    else base_armies(who, total) if total <= 6
    else base_above_six(who, total) + total - 6
  base_above_six(who, total): total if recruitment_base == whole_roll else base_armies(who, 6)
  base_armies(who, total): armies_for[who, total] if recruitment_base == as_printed else total
  fleets_are_pieces: edition == 1993 and optional_fleets == to_build and not simultaneous

  is_held(s): s in Ground or kind[s] == sea and fleets_are_pieces
  is_own(s): realm[s] == active
  has_reached(s): >
    is_own(s) or passed_by[s] == active or s in Water and afloat[active, s] or lodging[active] and s == home[active]
  is_shared(s): any(lodging[e] and home[e] == s for e in Empire)
  # Crossing a barren Land costs an empire two armies, unless it is barbarian.
  may_leave(s): kind[s] != barren or not non_barbarians or barbarian[active] or not is_own(s) or garrison[s] >= 2
  is_step(a, b): >
    has_reached(a) and adjacent(a, b) and not has_reached(b) and may_leave(a) and may_enter(active, b)
    and may_cross(active, a, b) and (b in Ground or may_launch)
  may_launch: not revived[active] or had_fleets[active] or not fleets_are_pieces
  price(s): 1 if s in Ground or fleets_are_pieces and free_fleets == 0 else 0
  is_defended(s): holder[s] != 0 and holder[s] != mover
  bridged(a, b): not defined(border_strait[a, b]) or has_reached(border_strait[a, b])
  approach_from(a, b): >
    easy if b in Water else landing if a in Water else hard if is_difficult(a, b) or not bridged(a, b) else easy
  is_conquest(s): holder[s] != mover or own_lands == sacked
  plunder(site, relic): (2 if site == capital else 1 if site == city else 0) + 5 * (relic != none)

  # Two empires of one year and one start Land share it, until one of them stops.
  has_to_share: simultaneous and realm[home[active]] != none and stage[realm[home[active]]] == rising
    and not revived[realm[home[active]]] and home[realm[home[active]]] == home[active]
  shares_with(e): e != active and home[e] == home[active] and (lodging[e] or stage[e] == rising and realm[home[e]] == e)
  must_settle: (lodging[active] or is_own(home[active])) and any(shares_with(e) for e in Empire)

  monuments_earned: sum(fresh[s] and is_own(s) and has_resource(s) for s in Land) // 2 + special_monuments
  may_build(s): monuments_built < monuments_earned and is_own(s) and monument[s] == none

procedures:
  vacate(s): |
    holder[s] = 0
    realm[s] = none
    garrison[s] = 0
    if s in Land:
        defences[s] = none
        victories[s] = 0
    for e in Empire:
        if lodging[e] and home[e] == s and holder[s] == 0:
            settle(e, s)
            lodging[e] = false
  conquer(s): |
    before_conquest[s] = town[s]
    if barbarian[active]:
        vp[mover] += plunder(town[s], monument[s])
    monument[s] = none if barbarian[active] or monument[s] == none else turned
    town[s] = city if town[s] == capital else none
    defences[s] = none
    victories[s] = 0
  settle(who, s): |
    holder[s] = ruler[who]
    realm[s] = who
    garrison[s] = 1
  occupy(s): |
    if s in Land:
        if is_conquest(s):
            conquer(s)
        fresh[s] = true
        last_land = s
        if has_effect(hill_forts) and defences[s] == none:
            defences[s] = fort
        for e in Empire:
            if lodging[e] and home[e] == s:
                lodging[e] = false
    if is_held(s):
        settle(active, s)
    else:
        afloat[active, s] = true
    pieces[active] -= price(s)
    if s in Water and fleets_are_pieces:
        had_fleets[active] = true
        free_fleets = max(0, free_fleets - 1)
        port[s] = last_land
  end_move: |
    phase = empires if simultaneous else expanding
  lose_start(who): |
    if lodging[who]:
        lodging[who] = false
    else:
        vacate(home[who])

actions:
  recruit:
    text: >
      A die, with its bonuses, gives the armies. Each point above 6 adds one.
      Below 1 there is one fewer, but at least one.
    cite: Empires
    told: recruit for {active}
    by: mover
    when: during(preparing)
    roll: {die: d6}
    do: |
      pieces[active] += recruits(active, die + recruitment_bonus)
      phase = founding
  retreat:
    text: Whoever holds the start Land may retreat next door, to a Land of the same empire.
    cite: Base game
    told: retreat to {refuge}
    by: holder[home[active]]
    pick: {refuge: Land}
    when: >
      during(founding) and is_defended(home[active]) and not has_to_share and adjacent(home[active], refuge)
      and holder[refuge] == holder[home[active]] and realm[refuge] == realm[home[active]]
      and garrison[refuge] < most_pieces(refuge)
    do: |
      garrison[refuge] = min(garrison[refuge] + garrison[home[active]], most_pieces(refuge))
      vacate(home[active])
  found:
    text: An empire begins with one army, and its capital, in its start Land. In simultaneous play two new empires may share one.
    cite: Base game; Simultaneous play
    told: found {active}
    by: holder[home[active]] if is_defended(home[active]) else mover
    when: during(founding)
    do: |
      if has_to_share:
          lodging[active] = true
          pieces[active] -= 1
      else:
          occupy(home[active])
      if has_capital[active]:
          town[home[active]] = capital
      stage[active] = rising
      end_move
  expand:
    text: An army enters a Land, barren or not, or a fleet enters a water. A rival's pieces must be beaten first.
    cite: General Rule Changes; Empires
    told: advance into {target} from {origin}
    by: mover
    pick: {origin: Space, target: Space}
    when: >
      during(expanding) and is_step(origin, target) and pieces[active] >= (1 if is_defended(target) else
      price(target))
    do: |
      if is_defended(target):
          front = target
          approach = approach_from(origin, target)
          phase = fighting
      else:
          occupy(target)
          if is_held(target):
              end_move
  fight:
    text: >
      One round of combat. The last army in a city is its garrison and takes two victories, and in a capital three.
      Barbarians score 1 for a city that they destroy, 2 for a capital and 5 for a monument.
    cite: Introduction; General Rule Changes; Scoring Changes
    told: fight for {front}
    when: during(fighting)
    roll:
      attack: {from: d6, weight: "rolls_with_highest(attack, attack_dice + has_effect(attack_die))"}
      defence: {from: d6, weight: "rolls_with_highest(defence, defence_dice(approach))"}
    do: |
      had = pieces[active]
      fight_round(active, front, attack + (naval_edge if front in Water else 0), defence)
      if garrison[front] == 0 and pieces[active] == had:
          occupy(front)
      elif garrison[front] == 0:
          vacate(front)
      end_move
    results:
      taken: realm[before(front)] == before(active)
      beaten off: pieces[before(active)] < had
  reinforce:
    text: One more army or fleet joins the empire's own.
    cite: Introduction
    told: reinforce {place}
    by: mover
    pick: {place: Space}
    when: >
      during(expanding) and pieces[active] >= 1 and is_own(place) and not is_shared(place)
      and garrison[place] < max(most_pieces(place), 2 * (kind[place] == barren))
    do: |
      garrison[place] += 1
      pieces[active] -= 1
      end_move
  fortify:
    text: One piece builds a fort, and in Avalon Hill's edition a second makes it a fortress.
    cite: Base game
    told: fortify {place}
    by: mover
    pick: {place: Land}
    when: >
      during(expanding) and pieces[active] >= 1 and is_own(place) and not is_shared(place)
      and (defences[place] == none or defences[place] == fort and edition == 1993)
    do: |
      defences[place] = fort if defences[place] == none else fortress
      pieces[active] -= 1
      end_move
  repair:
    text: As an option, non-barbarians may spend an army on a city or a capital that this turn's conquest ruined.
    cite: Non-barbarians
    told: repair {place}
    by: mover
    pick: {place: Land}
    when: >
      during(expanding) and non_barbarians and not barbarian[active] and pieces[active] >= 1
      and is_own(place) and before_conquest[place] > town[place]
    do: |
      town[place] = before_conquest[place]
      pieces[active] -= 1
      end_move
  stop-expanding:
    text: An empire may stop at any time.
    cite: Simultaneous play
    told: stop
    by: mover
    when: during(expanding)
    do: phase = sharing if must_settle else building
  fight-for-the-start:
    text: Empires that share a start Land fight for it when one stops, and that one attacks.
    cite: Simultaneous play
    when: during(sharing)
    roll:
      attack: {from: d6, weight: "rolls_with_highest(attack, attack_dice)"}
      defence: {from: d6, weight: "rolls_with_highest(defence, defence_dice(easy))"}
    do: |
      rival = min(e for e in Empire if shares_with(e))
      if attacker_loses(attack, defence, none):
          lose_start(active)
      if defender_loses(attack, defence, none):
          lose_start(rival)
      if not must_settle:
          phase = building
  build-monument:
    text: Each two resource Lands that the empire took build a monument, which is worth 2 until it is captured.
    cite: Scoring Changes
    told: build a monument in {place}
    by: mover
    pick: {place: Land}
    when: during(building) and may_build(place)
    do: |
      monument[place] = face_up
      monuments_built += 1
  end-turn:
    text: >
      The empire's armies in barren Lands die, its player scores, and a card is distributed.
      None is after empires 1 to 4 at the Dawn of Time.
    cite: General Rule Changes; Scoring Changes; Distributing Empire Cards
    told: end the turn
    by: mover
    when: during(building) and not any(may_build(s) for s in Land)
    do: |
      for s in Space:
          if is_own(s) and kind[s] == barren:
              vacate(s)
          if is_own(s) and s in Land:
              fresh[s] = false
              before_conquest[s] = none
          if s in Water:
              afloat[active, s] = false
      stage[active] = played
      pieces[active] = 0
      monuments_built = 0
      if not any_rising:
          for s in Land:
              victories[s] = 0
      if not revived[active]:
          vp[mover] += holdings(mover)
          if not dawning:
              call_deal(mover)
      put_cards_away
      phase = empires
