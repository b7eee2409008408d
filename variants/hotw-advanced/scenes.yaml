# The whole game is too large to search. Each scene keeps a few of its rules as they are, and cuts the rest away.
format: 1

scenes:
  # The board and the printed tables.
  charts:
    remove: [choices, state, outcomes, rules, actions, triggers, end]
    only:
      sets: [Space, Land, Water, Ground, Area, Epoch, Region, Scenario, Setup, Empire]
      tables: [kind, area, resource, region_area, region_land, navigation,
               from_the_dawn, first_year, last_year, fewest_players, most_players, minutes, printed_shift]
      readings: []

  # One army after another attacks one Land, over an open border.
  siege:
    remove: [tables, board, outcomes, rules, actions, triggers]
    only:
      sets: [Walls, Site, Approach]
      readings: [edition, advice, tie_with_a_garrison]
      choices: []
      state: [victories]
    sets: {Land: [Zagros], Ground: Land, Empire: [Akkad]}
    choices: {attackers: 1..3, defenders: 1..2, site: Site, walls: [none, fort]}
    state:
      pieces[Empire]: 0..3 = attackers
      garrison[Land]: 0..2 = defenders
      defences[Land]: Walls = walls
      town[Land]: Site = site
    actions:
      fight:
        roll:
          attack: {from: d6, weight: "rolls_with_highest(attack, attack_dice)"}
          defence: {from: d6, weight: "rolls_with_highest(defence, defence_dice(easy))"}
        do: fight_round(Akkad, Zagros, attack, defence)
    define:
      is_taken: garrison[Zagros] == 0 and pieces[Akkad] > 0
    end: garrison[Zagros] == 0 or pieces[Akkad] == 0

  # Any empire's recruitment roll, with up to three points of bonus or handicap.
  recruiting:
    remove: [board, choices, state, outcomes, rules, actions, triggers, end]
    only: {sets: [Empire], tables: [armies_for], readings: [recruitment_base]}
    choices: {empire: Empire, modified_roll: -2..9}

  # The shuffle, with two cards in each of three epochs.
  shuffle:
    remove: [board, choices, outcomes, rules, triggers]
    only:
      sets: [Phase, Stage]
      tables: []
      readings: [cards_shifted]
      state: [phase, pile, shifts_made]
      actions: [drift]
    sets: {Epoch: [I, II, III], Empire: 1..6}
    tables:
      epoch[Empire]: {rows: {1..2: I, 3..4: II, 5..6: III}}
      stage[Empire]: {rows: {1..6: in_deck}}
    define: {first_epoch: I, last_epoch: III, shift: cards_shifted}
    end: shifts_left == 0

  # Three players' first hands at the Dawn of Time, from a first pile of twelve cards.
  dawn:
    remove: [sets, tables, board, readings, choices, state, outcomes, rules, actions, triggers, end]
    dice:
      dealt: {draw: 9, from: 1..12}

  # Three players from the Dawn of Time to the end of the second epoch. Cards are only counted, the first epoch has
  # at most two turns and the second none, and the players' order of strength is fixed.
  deal:
    remove: [tables, board, choices, outcomes, rules]
    only:
      sets: [Epoch, Occasion]
      readings: [in_a_row, must_pass_between_epochs]
      state: [occasion, to_distribute, distributor, passed_on, last_mover, last_receiver, last_chooser, just_discarded]
      actions: [keep, give, discard, pass-on]
      triggers: [weakest-draws]
    sets: {Player: 1..3, Holder: 0..3}
    state:
      hand[Player]: 0..5 = 3
      now: Epoch = I
      turns: 0..2 = 0
    define:
      players: 3
      turns_left: now == I and turns < 2
      is_behind(p, q): p < q
      deck_is_empty: false
      may_pass_to_oneself: false
      card_is_up: distributor != 0
    procedures:
      move_card(p): pass
    actions:
      take-turn:
        text: An empire plays.
        pick: {player: Player}
        when: occasion == no_deal and hand[player] > 0 and turns_left
        do: |
          leave_hand(player)
          call_deal(player)
          turns = min(turns + 1, 2)
      end-epoch:
        text: The epoch ends.
        when: occasion == no_deal
        do: |
          call_round(between_epochs, cards_between_epochs(now))
          now = min(age for age in Epoch if age > now)
          turns = 0
          last_mover = 0
    end: now == III and occasion == no_deal

  # The same three players from the fifth epoch on, with a card each.
  late-deal:
    extends: deal
    state:
      hand[Player]: 0..5 = 1
      now: Epoch = V
    define: {turns_left: true}
    end: now == VI

  # Any card in the hand of any distributor, with 3 to 20 players.
  any-deal:
    remove: [tables, board, state, outcomes, rules, actions, triggers, end]
    only:
      sets: [Occasion, Player, Holder]
      readings: [in_a_row, pass_to_oneself, must_pass_between_epochs]
      choices: [players]
    choices:
      hand[Player]: 0..5
      to_distribute[Player]: 0..3
      occasion: [opening, after_a_turn, between_epochs]
      distributor: Player
      passed_on: bool
      last_mover: Holder
      last_receiver: Holder
      last_chooser: Holder
      just_discarded: bool
    define: {card_is_up: true}
    rules:
      as-play-leaves-it:
        text: Only what is true whenever a card is up. The claim deals-are-as-assumed checks this in play.
        require: is_as_play_leaves_it

  # A revolt in five Lands, among three empires.
  revolt:
    remove: [tables, board, choices, state, actions, triggers, end]
    only:
      sets: []
      readings: [majority]
      outcomes: [revolt_target, tied_revolt_target]
      rules: [revolt-majority, revolt-bracket]
    sets:
      Land: [Central Massif, Western Gaul, Northern Gaul, Lower Rhine, Central Europe]
      Empire: [Rome, Goths, Franks]
      Realm: [none, Rome, Goths, Franks]
    choices:
      realm[Land]: Realm
      bracket: [none, Central Massif]
    define: {seeks_target: true, "is_indicated(s)": true}

  # Three players' totals when the game is over.
  final:
    remove: [tables, board, state, actions, triggers, end]
    only:
      sets: []
      readings: []
      choices: [epoch_points]
      outcomes: [wins, epoch_winner]
      rules: [divide-by-strength, most-epoch-points]
    sets: {Player: 1..3}
    choices:
      vp[Player]: 0..400
      strength_played[Player]: 0..20
      epoch_total[Player]: -2..10
    define: {players: 3, is_over: true}

  # Four players' scores when an epoch ends.
  epoch-end:
    remove: [tables, board, choices, state, actions, triggers, end]
    only: {sets: [], readings: [third_with_no_points], outcomes: [place_points], rules: [epoch-places]}
    sets: {Player: 1..4}
    choices:
      players: 3..4
      vp[Player]: 0..400
    define: {points_are_due: true}
