# Political, military, leader, defensive and handicap cards, and trading.
# Where the text calls a card self-explanatory, its effect here is a sample.
format: 1

sets:
  Deck: [disaster, revolt, political, military, leader, defensive, handicap]
  Effect: [plague, famine, earthquake, flood, volcano, uprising,
           ally, empire_revives, evangelism, hill_forts, resources_deplete, special_resource, trade, ship_building,
           attack_die, naval_bonus, recruitment, cancel_disaster, cancel_revolt, ambush]

readings:
  handicap_epoch:
    options: [must_match, may_differ]
    missing: true
    text: The sentence that ties a handicap to its empire's epoch has lost its "must" or its "may".
  handing_over:
    options: [is_not_playing, is_playing]
    text: Whether giving a handicap is playing it, which is allowed only in the card's own time.

state:
  undealt[Card]: bool = true
  held_by[Card]: Holder = 0
  played_on[Card]: Realm = none
  depleted[Land]: bool = false
  ally_of[Empire]: Realm = none
  passed_by[Space]: Realm = none # the empire that is leapfrogging an ally here
  revived[Empire]: bool = false
  traded_with[Empire]: Realm = none
  free_fleets: 0..20 = 0
  last_land: Spot = none
  port[Water]: Spot = none # the last Land placed before this turn's fleet

define:
  is_in_time(c): valid_from[c] <= year <= valid_until[c]
  is_playable(c): held_by[c] != 0 and is_in_time(c)
  has_effect(what): any(played_on[c] == active and effect[c] == what for c in Card)
  total_of(what): sum(figure[c] for c in Card if played_on[c] == active and effect[c] == what)
  recruitment_bonus: total_of(recruitment)
  naval_edge: total_of(naval_bonus)
  has_resource(s): resource[s] and not depleted[s]
  special_monuments: >
    sum(is_own(named_land[c]) and fresh[named_land[c]]
        for c in Tactic if played_on[c] == active and effect[c] == special_resource)

  recruits_more(c): deck[c] == leader and effect[c] == recruitment and figure[c] > 0
  builds_ships(c): effect[c] == ship_building or effect[c] == naval_bonus and not fleets_are_pieces
  may_use(c): >
    held_by[c] == mover and is_in_time(c) and (for_barbarians[c] or not barbarian[active])
    and not (recruits_more(c) and any(played_on[other] == active and recruits_more(other) for other in Tactic))
    and not (builds_ships(c) and not any(navigation[active, w] != none for w in Water))
  is_on_board(e): any(realm[s] == e for s in Space)
  is_earlier(e): e != active and stage[e] in [played, out_of_play] and is_on_board(e)
  touches(s, e): any(realm[other] == e for other in neighbours(s))
  meets(s, e): touches(s, e) or any(port[w] == s and has_reached(w) and touches(w, e) for w in Water)
  is_of_epoch(c, e): epoch_of[min(y for y in Year if y >= valid_from[c])] == epoch[e]
  suits(c, e): >
    (handicap_epoch == may_differ or is_of_epoch(c, e)) and (handing_over == is_not_playing or is_in_time(c))

procedures:
  use(c): |
    held_by[c] = 0
    played_on[c] = active
  # The armies change sides. Cities and capitals stay, and a monument that is face up stays so.
  convert(s, player, into): |
    holder[s] = player
    realm[s] = into
  # This card must be played by the first empire that can, and holds for everybody from then on.
  deplete_resources: |
    for c in Tactic:
        if effect[c] == resources_deplete and may_use(c):
            use(c)
            depleted[named_land[c]] = true
  put_cards_away: |
    for c in Card:
        if played_on[c] == active:
            played_on[c] = none
    for s in Space:
        if passed_by[s] == active:
            passed_by[s] = none
        if s in Water:
            port[s] = none
    for e in Empire:
        if traded_with[e] == active:
            traded_with[e] = none
    ally_of[active] = none
    if not revived[active]:
        free_fleets = 0
    revived[active] = false

triggers:
  cards-dealt:
    text: The empire cards come after the others.
    when: during(dealing_cards) and not any(undealt[c] for c in Card)
    do: phase = first_hands

actions:
  deal-card:
    text: The text does not say how these cards reach the players. Here they are all dealt round at the start.
    when: phase == dealing_cards and any(undealt[c] for c in Card)
    roll:
      card: {from: Card, weight: "undealt[card]"}
    do: |
      held_by[card] = sum(not undealt[c] for c in Card) % players + 1
      undealt[card] = false
  play-card:
    text: >
      A card is played in its own time, and by barbarians only if it allows. Only one leader may add to recruitment.
      Without fleets, Ship Building and a naval bonus are two free armies for an empire that can navigate.
    cite: Cards; Political Cards; Military Cards; Leader cards
    told: play {card}
    by: mover
    pick: {card: Tactic}
    when: during(preparing) and may_use(card) and effect[card] not in [ally, empire_revives, evangelism]
    do: |
      use(card)
      if builds_ships(card) and fleets_are_pieces:
          free_fleets += figure[card]
      elif builds_ships(card):
          pieces[active] += 2
  ally:
    text: The empire may move through an earlier one, and use its fleets.
    cite: Political Cards, Ally
    told: play {card} to ally with {friend}
    by: mover
    pick: {card: Tactic, friend: Empire}
    when: >
      during(preparing) and effect[card] == ally and may_use(card) and ally_of[active] == none and is_earlier(friend)
    do: |
      use(card)
      ally_of[active] = friend
  leapfrog:
    text: >
      An ally's armies and fleets are passed over, and stay as they are. The empire must be able to navigate the
      water.
    cite: Political Cards, Ally
    told: pass over {target} from {origin}
    by: mover
    pick: {origin: Space, target: Space}
    when: during(expanding) and ally_of[active] != none and is_step(origin, target) and realm[target] == ally_of[active]
    do: passed_by[target] = active
  revive:
    text: One of the player's earlier empires gets a die of armies, and goes on from where it stands.
    cite: Political Cards, Empire Revives
    told: play {card} to revive {old}
    by: mover
    pick: {card: Tactic, old: Empire}
    when: >
      during(preparing) and effect[card] == empire_revives and may_use(card) and ruler[old] == mover and
      is_earlier(old)
    roll: {die: d6}
    do: |
      use(card)
      active = old
      stage[old] = rising
      revived[old] = true
      pieces[old] = die
      phase = expanding
  evangelise:
    text: A converted empire's armies become the player's own. In the sample, it must be adjacent and a die decides.
    cite: Political Cards, Evangelism
    told: play {card} to convert {heathen}
    by: mover
    pick: {card: Tactic, heathen: Empire}
    when: >
      during(expanding) and effect[card] == evangelism and may_use(card) and ruler[heathen] != mover
      and is_earlier(heathen) and any(is_own(s) and touches(s, heathen) for s in Land)
    roll: {die: d6}
    do: |
      use(card)
      for s in Land:
          if realm[s] == heathen and die >= figure[card]:
              convert(s, mover, active)
    results:
      converted: die >= figure[card]
      unmoved: otherwise
  trade:
    text: >
      A Land that meets one of the player's earlier empires, itself or by a new fleet, gets a capital.
      Each empire gives one, and each Land takes one.
    cite: Political Cards, Trade
    told: trade with {old} at {place}
    by: mover
    pick: {place: Land, old: Empire}
    when: >
      during(expanding) and has_effect(trade) and is_own(place) and town[place] != capital
      and ruler[old] == mover and traded_with[old] != active and is_earlier(old) and meets(place, old)
    do: |
      town[place] = capital
      traded_with[old] = active
  ambush:
    text: A card aimed at an attacker may be played only by the player who is attacked.
    cite: Defensive cards
    told: play {card} against the attacker
    by: held_by[card]
    pick: {card: Defence}
    when: during(fighting) and effect[card] == ambush and is_in_time(card) and held_by[card] == holder[front]
    do: |
      held_by[card] = 0
      pieces[active] = max(0, pieces[active] - figure[card])
      if pieces[active] == 0:
          end_move
  give-with-handicap:
    text: A handicap of the empire's epoch may go with an empire card that is given to another player.
    cite: Handicap Cards
    told: give the empire to {to} with {card}
    by: distributor
    pick: {card: Handicap, to: Player}
    when: may_decide and held_by[card] == distributor and suits(card, drawn) and to != distributor and may_receive(to)
    do: |
      held_by[card] = 0
      played_on[card] = drawn
      distribute(to)
  swap-cards:
    text: As an option, two players who agree may trade cards. Here it is one for one, at the end of a year.
    cite: Diplomacy
    told: swap {mine} for {yours}
    pick: {mine: Card, yours: Card}
    when: trading and year_can_end and 0 < held_by[mine] < held_by[yours]
    do: |
      giver = held_by[mine]
      held_by[mine] = held_by[yours]
      held_by[yours] = giver
  swap-empires:
    text: They may trade empire cards in the same way.
    cite: Diplomacy
    told: swap {mine} for {yours}
    pick: {mine: Empire, yours: Empire}
    when: trading and year_can_end and stage[mine] == in_hand and stage[yours] == in_hand and ruler[mine] < ruler[yours]
    do: |
      giver = ruler[mine]
      ruler[mine] = ruler[yours]
      ruler[yours] = giver
