# China, the embargo, Pearl Harbor and the Soviet-Japanese war.
format: 1

sets:
  Surrendered: [Manchuria, EastChina, Chungking, Kunming]

state:
  embargo: bool = false
  embargo_turn: 0..7 = 0 # Japanese turns begun under the embargo
  japan_gave_in: bool = false

procedures:
  launch_offensive(): |
    card[MajorOffensive] = Played
    card[PacificBlitz] = Held
    war[Chinese] = true
    embargo = true
    embargo_turn = 1 if mover == Japan and clocks_start == same_turn else 0

outcomes:
  offensive: {type: [Barred, Optional, Forced], default: Optional}
  supply_cost[Regime]: {type: 2..4, default: 2}

rules:
  offensive-follows-stalemate:
    text: The major offensive resumes a war that the Stalemate has stopped.
    cite: Pre-Total War
    when: card[Stalemate] != Played
    set: {offensive: Barred}
  offensive-follows-germany:
    text: War between Germany and the Soviets makes Japan launch the offensive.
    cite: Pre-Total War
    when: war[Eastern] and card[MajorOffensive] != Played
    set: {offensive: Forced}
  limited-supply:
    text: Under the embargo, Japan's supply costs 4 points.
    cite: Units; Pre-Total War
    when: embargo
    set:
      supply_cost[Japan]: 4

actions:
  chinese-stalemate:
    text: Japan ends the limited war with a ceasefire.
    cite: Pre-Total War
    by: Japan
    when: may_play(Japan, Stalemate)
    do: |
      card[Stalemate] = Played
      card[MajorOffensive] = Held
      war[Chinese] = false
  major-offensive:
    text: The war in China resumes, the US embargo begins, and Japan is dealt the Pacific Blitz.
    cite: Pre-Total War
    by: Japan
    when: may_play(Japan, MajorOffensive)
    do: launch_offensive()
  pacific-blitz:
    text: The US loses all readiness and joins the West, with the East Indies, against Japan. The embargo ends.
    cite: Pre-Total War
    by: Japan
    when: may_play(Japan, PacificBlitz)
    do: |
      card[PacificBlitz] = Played
      side[EastIndies] = West
      readiness_lost[US] = 100
      war[Pacific] = true
      embargo = false
  nomonhan-incident:
    text: Japan or the Soviets start a war with the other.
    cite: Pre-Total War
    by: mover
    when: mover in (Japan, Soviets) and not war[Nomonhan]
    do: war[Nomonhan] = true
  offer-treaty:
    text: Either ends that war, and each gives back what it took from the other.
    cite: Pre-Total War
    by: mover
    when: mover in (Japan, Soviets) and war[Nomonhan]
    do: |
      war[Nomonhan] = false
      for place in Place:
          if first_holder[place] in (Japan, Soviets) and holder[place] in (Japan, Soviets):
              holder[place] = first_holder[place]

triggers:
  # While the two rules on the offensive disagree, Japan waits.
  forced-offensive:
    when: defined(offensive) and offensive == Forced
    do: launch_offensive()
  embargo-bites:
    text: On its seventh turn under the embargo, Japan hands China and Manchuria to the Chinese.
    cite: Pre-Total War
    when: embargo and embargo_turn == 7
    do: |
      embargo = false
      japan_gave_in = true
      for place in Surrendered:
          if holder[place] == Japan:
              holder[place] = China
