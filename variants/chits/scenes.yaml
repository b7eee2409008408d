# Three other views of the same rules.
format: 1
extends: effects.yaml

scenes:
  # Three chits from each mug, before anything is chosen.
  hands:
    remove: [choices, dice, outcomes, rules]
    dice:
      allied_hand: {draw: 3, from: Allied}
      central_hand: {draw: 3, from: Central}
    define:
      held(chit): allied_hand[chit] if chit in Allied else central_hand[chit]
      legal_pairs(side): >
        sum(held(a) and held(b) for a in Chit for b in Chit
            if a < b and owner(a) == side and owner(b) == side and not banned[a, b])

  # One roll for U-boat warfare.
  uboats:
    readings:
      two_uboat_dice:
        text: C4 rolls two dice and keeps the threshold of 4, which may apply to their sum or to each.
        options: [summed, either_die]
    dice:
      first_die: d6
      second_die: d6
    define:
      uboat_roll: >
        first_die if uboat_dice == 1
        else first_die + second_die if two_uboat_dice == summed
        else max(first_die, second_die)

  # The clauses that wait for later in the campaign. What has happened by then is a choice.
  campaign:
    sets:
      Turn: 1..30 # Strategic Turns: A is 1, I is 9, K is 11, P is 16, R is 18
    readings:
      roosevelt_deadline:
        text: If no U-boat roll comes before Turn K, A10 does not say whether its deadline still binds.
        options: [early_entry_only, any_entry]
    choices:
      first_high_uboat_roll: 1..20
      marker_turn: 1..20 # where the base game has left the US entry marker
      central_points: 0..30
      allied_cities: 0..10
      brest_litovsk: bool
      italy_bribed: bool
    define:
      net_points: central_points - allied_cities
      early_entry: in_effect(A10) and first_high_uboat_roll < 11
    outcomes:
      us_enters_on: {type: Turn, default: marker_turn}
      allied_deadline: {type: Turn, when: early_entry}
      turkey_held_back: {type: bool, default: false}
      italy_picked_first: {type: bool, default: false}
      winner: {type: Side, when: victory == EasternPeace}
    rules:
      A8-turkey:
        text: Turkey joins only at 10 points net. Until then RPs can pass Constantinople.
        cite: "21.10"
        when: turkey_waits and net_points < 10
        set: {turkey_held_back: true}
      A9-italy:
        text: The first pick is allowed only if Italy has not been bribed.
        cite: "21.11"
        when: italy_may_come_first and not italy_bribed
        set: {italy_picked_first: true}
      A10-entry:
        text: The US enters on the turn after the roll, if that was made before Turn K.
        cite: "21.12"
        when: early_entry
        set: {us_enters_on: first_high_uboat_roll + 1}
      A10-deadline:
        text: The Allies then have nine more turns in which to win.
        cite: "21.12"
        when: early_entry or in_effect(A10) and roosevelt_deadline == any_entry
        set: {allied_deadline: us_enters_on + 9}
      C10-victory:
        text: The Central Powers need 8 points net and Brest-Litovsk when the US enters. Otherwise the Allies win.
        cite: "21.22"
        when: victory == EasternPeace
        set: {winner: CentralPowers if net_points >= 8 and brest_litovsk else Allies}
