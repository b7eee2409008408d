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
    remove: [actions.capture, actions.attack-neutral, actions.man-the-border, actions.land-in-britain]
    change:
      tables.first_holder: {Kuwait: Germany, Gibraltar: Germany}
    end: turn == 7
