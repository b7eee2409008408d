# What each chit does to the set-up. An outcome's default is the base game; a rule's id is its chit.
format: 1
extends: choosing.yaml

sets:
  Nation: [Britain, France, Germany]
  BalticPort: [Petrograd, Kronstadt, Talinin, Riga, Libau, Konigsberg, Danzig, Stettin]

readings:
  no_placed:
    text: A7 has the BEF "no placed" in the landing hex, a slip for one of two words.
    options: [now_placed, not_placed]
  german_a_units:
    text: The German "A" units of C2 and C3 may be the Turn A units that C5 removes.
    options: [the_same, another_group]
  dead_pile_source:
    text: C3 calls "A" units at-start, which C2 implies they are not. It may mean "W".
    options: [a_or_e, w_or_e]
  marker_on_p:
    text: C6 moves the US entry marker. That may fix how the US enters, or leave A10 free to bring it in sooner.
    options: [decides_entry, marker_only]
  uboat_fisher_losses:
    text: C4 has fewer battleships, yet repeats C3's worst case for the Royal Navy. C2's table may have been meant.
    options: [as_printed, as_small_navy]
  small_navy_table:
    text: C2's table for the Fisher roll may replace A7's floor of 3, or be applied after it or before it.
    options: [replaces_floor, after_floor, before_floor]
  holland_removes:
    text: C5 removes the Turn A units without saying whose.
    options: [german_units, all_units]
  delayed_bef_chooser:
    text: C7 gives the BEF two ways to arrive, and does not say who picks.
    options: [Allies, CentralPowers]
  border_hexes:
    text: A3 lets the French set up on the Belgian border, which may take in the Belgian side of it.
    options: [french_side, both_sides]
  ostend_after_surrender:
    text: A5 can land the BEF at Ostend. C6 does not say whether a Belgium that has given in allows that.
    options: [open, closed]

dice:
  fisher_die: d6

define:
  floored(roll): max(roll, 3)
  halved(roll): (roll + 1) // 2
  small_navy_losses: >
    halved(fisher_die) if small_navy_table == replaces_floor
    else halved(floored(fisher_die)) if small_navy_table == after_floor
    else floored(halved(fisher_die))

outcomes:
  # Russia
  czar_takes_command: {type: bool, default: true}
  russian_light_forts: {type: bool, default: true}
  russian_support_on_b_to_d: {type: bool, default: false}
  # France and Britain
  french_set_up: {type: [Usual, AnyBorderHex], default: Usual}
  french_defence_penalty: {type: bool, default: true}
  african_army: {type: [TurnA, TurnB], default: TurnA}
  britain_enters: {type: [AtStart, TurnB], default: AtStart}
  british_turn_a_rp: {type: bool, default: true}
  bef_arrival: {type: [Usual, ChannelOrTurnA, ReinforcedOnTurnA, Baltic, Delayed, TurnB], default: Usual}
  bef_placed_by: {type: Side, default: Allies}
  # Germany and Austria-Hungary
  austrian_b_units_as_a: {type: bool, default: false}
  serbs_held_on_turn_1: {type: bool, default: false}
  turn_a_units[Nation]: {type: [Usual, AtStart, Removed], default: Usual}
  german_a_and_b_at_start: {type: bool, default: false}
  factors_in_dead_pile: {type: 0..16, default: 0}
  west_factors_removed: {type: 0..12, default: 0}
  west_factors_sent_east: {type: 0..100, default: 0}
  # The Low Countries
  belgium: {type: [Fights, GivesIn, Closed], default: Fights}
  holland_open: {type: bool, default: false}
  may_set_up_in_belgium[Side]: {type: bool, default: false}
  # At sea
  jutland: {type: [Rolled, BritishWin, NoBattle], default: Rolled}
  jutland_modifier[Side]: {type: -2..1, default: 0}
  uboat_dice: {type: 1..2, default: 1}
  uboats_can_stop: {type: bool, default: true}
  allied_port[BalticPort]: {type: bool, default: false}
  baltic_rps: {type: 0..6, default: 0}
  fisher_losses: {type: 1..6, when: "played[A7]"}
  fisher_points_paid: {type: bool, when: "played[A7]"}
  # Other powers, and victory
  turkey_waits: {type: bool, default: false}
  italy_may_come_first: {type: bool, default: false}
  romania_in_pool_on_c: {type: bool, default: false}
  us_marker: {type: [Usual, TurnP], default: Usual}
  us_entry: {type: [ByMarker, AfterUboatRoll], default: ByMarker}
  victory: {type: [Usual, WithoutBelgianCities, EasternPeace], default: Usual}

rules:
  A1:
    text: Czar Michael. The event in which the Czar takes command does nothing.
    cite: "21.3"
    when: in_effect(A1)
    set: {czar_takes_command: false}
  A2:
    text: Plan 19. Russia keeps only its heavy forts, and its headquarters can give support on Turns B to D.
    cite: "21.4"
    when: in_effect(A2)
    set: {russian_light_forts: false, russian_support_on_b_to_d: true}
  A3:
    text: Plan Michel. The French may start anywhere along their border with Belgium, Luxembourg or Germany.
    cite: "21.5"
    when: in_effect(A3)
    set: {french_set_up: AnyBorderHex}
  A3-belgium:
    text: On one reading, that puts French units inside Belgium.
    cite: "21.5"
    when: in_effect(A3) and border_hexes == both_sides
    set:
      may_set_up_in_belgium[Allies]: true
  A4:
    text: Defense to the Limit. The French defend with no column shift on Turns 1 and 2.
    cite: "21.6"
    when: in_effect(A4)
    set: {french_defence_penalty: false}
  A5:
    text: Alternative BEF Deployment. The Allies put the BEF by one of four Channel ports, or bring it on Turn A.
    cite: "21.7"
    when: in_effect(A5)
    set:
      bef_arrival: ChannelOrTurnA
      may_set_up_in_belgium[Allies]: true
  A6:
    text: Larger BEF. The British units of Turns B and C come on Turn A.
    cite: "21.8"
    when: in_effect(A6)
    set: {bef_arrival: ReinforcedOnTurnA}
  A7:
    text: Fisher's Gambit. There is no Jutland, six more RPs a turn can reach Russia, and the enemy scores the losses.
    cite: "21.9"
    when: in_effect(A7)
    set: {jutland: NoBattle, baltic_rps: 6, fisher_points_paid: true}
  A7-landing:
    text: The BEF starts on the German Baltic coast.
    cite: "21.9"
    when: in_effect(A7) and no_placed == now_placed
    set: {bef_arrival: Baltic}
  A7-ports:
    text: The Allies can use eight Baltic ports.
    cite: "21.9"
    for: {port: BalticPort}
    when: in_effect(A7)
    set:
      allied_port[port]: true
  A7-roll:
    text: On playing the chit, roll a die for the Royal Navy's losses. It counts as 3 at least.
    cite: "21.9"
    when: played[A7]
    set: {fisher_losses: floored(fisher_die)}
  A8:
    text: Turkey Hesitates. It stays out, and the Straits stay open, until the Central Powers are well ahead.
    cite: "21.10"
    when: in_effect(A8)
    set: {turkey_waits: true}
  A9:
    text: Automatic Italian Entry. The Allies may take Italy's chit as their first pick of 1915.
    cite: "21.11"
    when: in_effect(A9)
    set: {italy_may_come_first: true}
  A10:
    text: T.R. in the White House. An early U-boat roll of 4 or more brings the US in.
    cite: "21.12"
    when: in_effect(A10)
    set: {us_entry: AfterUboatRoll}

  C1:
    text: Plan R. Austria's "B" units set up with its "A" units, and the Serbs cannot invade on Turn 1.
    cite: "21.13"
    when: in_effect(C1)
    set: {austrian_b_units_as_a: true, serbs_held_on_turn_1: true}
  C2:
    text: Less Naval Construction. Germany starts with its "A" and "B" units, and Britain is sure to win Jutland.
    cite: "21.14"
    when: in_effect(C2)
    set: {german_a_and_b_at_start: true, jutland: BritishWin}
  C2-units:
    text: So Germany's Turn A units are on the map from the start.
    cite: "21.14"
    when: in_effect(C2) and german_a_units == the_same
    set:
      turn_a_units[Germany]: AtStart
  C2-roll:
    text: If the Allies commit to Fisher's Gambit, its roll is halved, rounding up.
    cite: "21.14"
    when: in_effect(C2) and played[A7]
    set: {fisher_losses: small_navy_losses}
    overrides: [A7-roll]
  C3:
    text: More Naval Construction. Sixteen German factors start dead, and the Central Powers take 2 off at Jutland.
    cite: "21.15"
    when: in_effect(C3)
    set:
      factors_in_dead_pile: 16
      jutland_modifier[CentralPowers]: -2
  C3-roll:
    text: If the Allies commit to Fisher's Gambit, its roll is a 6.
    cite: "21.15"
    when: in_effect(C3) and played[A7]
    set: {fisher_losses: 6}
    overrides: [A7-roll]
  C4:
    text: More U-boats. They roll two dice and cannot be called off, and the Allies add 1 at Jutland.
    cite: "21.16"
    when: in_effect(C4)
    set:
      uboat_dice: 2
      uboats_can_stop: false
      jutland_modifier[Allies]: 1
  C4-roll:
    text: If the Allies commit to Fisher's Gambit, its roll is a 6.
    cite: "21.16"
    when: in_effect(C4) and played[A7]
    set: {fisher_losses: 6 if uboat_fisher_losses == as_printed else small_navy_losses}
    overrides: [A7-roll]
  C5:
    text: Germans Invade Holland. Twelve western factors leave the game, and Germans may start in the Low Countries.
    cite: "21.17"
    when: in_effect(C5)
    set:
      west_factors_removed: 12
      holland_open: true
      may_set_up_in_belgium[CentralPowers]: true
  C5-units:
    text: The Turn A units leave the game too.
    cite: "21.17"
    for: {nation: Nation}
    when: in_effect(C5) and (nation == Germany or holland_removes == all_units)
    set:
      turn_a_units[nation]: Removed
  C6:
    text: Albert Caves In. Belgium has no army or forts, its cities cannot win the game, and the US marker goes to P.
    cite: "21.18"
    when: in_effect(C6)
    set: {belgium: GivesIn, us_marker: TurnP, victory: WithoutBelgianCities}
  C6-entry:
    text: The marker says when the US comes in.
    cite: "21.18"
    when: in_effect(C6) and marker_on_p == decides_entry
    set: {us_entry: ByMarker}
  C6-ostend:
    text: On one reading, that shuts the Allies out of Ostend.
    cite: "21.18"
    when: in_effect(C6) and ostend_after_surrender == closed
    set:
      may_set_up_in_belgium[Allies]: false
  C7:
    text: Aggressive German Navy. The BEF comes to Le Havre on Turn A, or to any western port on Turn B.
    cite: "21.19"
    when: in_effect(C7)
    set: {bef_arrival: Delayed, bef_placed_by: delayed_bef_chooser}
  C8:
    text: The Goeben. The French 3-4-4s of Turn A come a turn late.
    cite: "21.20"
    when: in_effect(C8)
    set: {african_army: TurnB}
  C9:
    text: Romanian Treaty. Romania's chit joins the Central Powers' pool on Turn C.
    cite: "21.21"
    when: in_effect(C9)
    set: {romania_in_pool_on_c: true}
  C10:
    text: Von Moltke the Elder. Germany turns east, Belgium is shut to all, Britain is late, and victory changes.
    cite: "21.22"
    when: in_effect(C10)
    set:
      west_factors_sent_east: 100
      belgium: Closed
      may_set_up_in_belgium[Allies]: false
      may_set_up_in_belgium[CentralPowers]: false
      britain_enters: TurnB
      bef_arrival: TurnB
      british_turn_a_rp: false
      us_marker: TurnP
      us_entry: ByMarker
      victory: EasternPeace
