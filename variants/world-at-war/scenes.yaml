# Closer looks at the campaign's own rules, with play cut down or left out.
format: 1

scenes:
  # Any month, and any power on either side of the border.
  border:
    remove: &play [actions, triggers, end]
    choices:
      turn: 1..76
      german_border: 0..400
      soviet_forward: 0..200
      us_at_war: bool

  # Any Soviet deployment, as the Eastern Blitz is about to fall.
  barbarossa:
    remove: *play
    choices:
      soviet_forward: 0..200
      soviet_rear: 0..200
      soviet_beyond_urals: 0..200
    state:
      card[Card]: CardStatus = Held

  # Any map at the end of 1945.
  final:
    remove: *play
    choices:
      holder[Place]: Regime
    define: {turn: 76, mover: Nobody}

  # Any attack on a neutral.
  neutrals:
    remove: *play
    readings:
      who_can_attack:
        text: The engine may let any regime declare war on Turkey or Spain.
        options: [those_nearby, anyone]
    choices:
      attacker[Neutral]: Mover
    rules:
      reach:
        for: {country: Neutral}
        when: who_can_attack == those_nearby and attacker[country] != Nobody
        require: can_reach[country, attacker[country]]

  # Six months in which only the dice act, with Germany in Kuwait and Gibraltar.
  dice-alone:
    remove: [triggers]
    only: {actions: [new-month, end-turn]}
    actions:
      end-turn: {by: mover, when: mover != Nobody, do: mover = Nobody}
    change:
      tables.first_holder: {Kuwait: Germany, Gibraltar: Germany}
    end: turn == 7

  # Three months in which Germany holds Kuwait and may attack Turkey, before or after Pearl Harbor.
  turkey:
    extends: dice-alone
    choices:
      after_the_raid: bool
    state:
      war[w in War]: bool = w == Pacific and after_the_raid
      card[Card]: CardStatus = Played if after_the_raid else Undealt
    actions:
      attack-turkey:
        by: Germany
        when: mover == Germany and side[Turkey] == Nobody and attacker[Turkey] == Nobody and in_play(Turkey)
        do: |
          attacker[Turkey] = Germany
          side[Turkey] = turkey_joins
    end: turn == 3

  # One month in which Germany lacks only Stalingrad, and Berlin is open to the Soviets.
  last-month:
    remove: [triggers]
    only: {actions: [capture, end-turn]}
    readings:
      victory_is_checked:
        text: The text does not say when the engine looks for a winner.
        options: [at_once, monthly]
    change:
      tables.first_holder: {London: Germany, Paris: Germany, Rome: Germany, Leningrad: Germany, Moscow: Germany}
    state:
      war[w in War]: bool = w == Eastern
    actions:
      capture:
        by: mover
        pick: {place: [Stalingrad, Berlin]}
        when: enemies(mover, holder[place])
        do: holder[place] = mover
      end-turn: {by: mover, when: mover != Nobody, do: "mover = next_up[mover]"}
    define:
      game_over: winners > 0 and (victory_is_checked == at_once or mover == Nobody)
    end: game_over or mover == Nobody
