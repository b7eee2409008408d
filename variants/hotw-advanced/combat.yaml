# One round of combat, with garrisons and the switches between the two editions.
format: 1

readings:
  advice:
    options: [followed, ignored]
    text: The authors advise stacking with Hasbro's edition, and Hasbro's ties and forts with Avalon Hill's.
  tie_with_a_garrison:
    options: [victory, no_victory]
    text: Whether a tie, which costs each side an army, is one of the victories that a city or a capital takes.

state:
  pieces[Empire]: 0..40 = 0 # not yet on the board
  garrison[s in Space]: 0..3 = first_holder(s) != 0 # armies, or fleets
  defences[Land]: Walls = none
  town[s in Land]: {type: Site, start: first_town(s)}
  victories[Land]: 0..3 = 0 # scored this turn against the last army there

define:
  hasbro_combat: edition == 2001 or advice == followed
  most_pieces(place): 1 if edition == 2001 and advice == ignored else 3 if place in Ground else 2
  attacker_loses(attack, defence, cover): >
    margin(attack, defence, cover) < 0 or margin(attack, defence, cover) == 0 and (hasbro_combat or cover == fortress)
  defender_loses(attack, defence, cover): >
    margin(attack, defence, cover) > 0 or margin(attack, defence, cover) == 0 and hasbro_combat
  fort_falls_first(cover): hasbro_combat and cover != none
  cover_at(s): defences[s] if s in Land else none
  victories_needed(s): 3 if town[s] == capital else 2 if town[s] == city else 1

procedures:
  fight_round(who, s, attack, defence): |
    cover = cover_at(s)
    beaten = attacker_loses(attack, defence, cover)
    pieces[who] -= beaten
    if defender_loses(attack, defence, cover):
        if fort_falls_first(cover):
            defences[s] = none
        elif garrison[s] > 1 or s not in Land or town[s] == none:
            garrison[s] -= 1
        elif not beaten or tie_with_a_garrison == victory:
            victories[s] += 1
            if victories[s] == victories_needed(s):
                garrison[s] = 0
                victories[s] = 0
