# The five victories, and the end of play.
format: 1

tables:
  needs[Regime, Place]:
    default: false
    rows:
      Germany: {London: true, Paris: true, Rome: true, Leningrad: true, Moscow: true, Stalingrad: true}
      West: {Berlin: true, Tokyo: true}
      Soviets: {Berlin: true}
      Japan: {Calcutta: true, Sydney: true, Chungking: true}
      # STAND-IN: these five stand for every production centre of China, Manchuria and Korea.
      China: {Chungking: true, Kunming: true, EastChina: true, Manchuria: true, Korea: true}

define:
  has_won(regime): all(holder[place] == regime for place in Place if needs[regime, place])
  winners: sum(has_won(regime) for regime in Regime)
  out_of_time: turn == 76 and mover == Nobody
  # The campaign looks for a winner after every move. The scene `last-month` tries the other reading.
  game_over: japan_gave_in or out_of_time or winners > 0

outcomes:
  winner: {type: Mover, when: game_over}

rules:
  victory:
    text: A regime wins by holding all the places on its list.
    cite: Victory Conditions
    for: {regime: Regime}
    when: game_over and has_won(regime)
    set: {winner: regime}
  embargo-victory:
    text: China wins if Japan gives in to the embargo.
    cite: Pre-Total War
    when: japan_gave_in
    set: {winner: China}

end: game_over
