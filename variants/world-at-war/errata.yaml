# The smallest mends that leave no fault. They are suggestions, not the author's.
format: 1
title: World at War, with errata
extends: rulebook.yaml

remove: [rules.offensive-follows-germany] # the trigger below says it

add:
  sets.UnitList: [OtherBalkans, Philippines] # the two lists of partisans now agree
  sets.Surrendered: [Korea] # so that the embargo can meet China's listed victory

readings:
  minors_join_in_month: {options: [4]}
  snow_penalty: {options: [25]}

rules:
  spain-second-clause:
    text: A German attack puts Spain on the West's side.
    when: attacker[Spain] == Germany
    set: {spain_joins: West}
  garrison-ratio:
    text: As before, but multiplied out. A border with no Soviets on it needs no garrison.
    when: pact_binds
    set: {garrison_kept: soviet_threat == 0 or soviet_threat < garrison_limit * garrison}
  early-breach:
    text: A weak garrison has no effect until the Soviets wake.
    when: not all_awake
    set: {breach_means_war: false}
  major-surprise:
    text: With under 75% of their power west of the Urals forward, the Soviets are badly surprised.
    when: 4 * soviet_forward < 3 * west_of_the_urals
    set: {surprise: Major}
  minor-surprise:
    text: Otherwise the surprise is a lesser one.
    when: 4 * soviet_forward >= 3 * west_of_the_urals
    set: {surprise: Minor}
  victory:
    text: Of several regimes that hold their places, the one that moves first wins.
    for: {regime: Regime}
    when: game_over and has_won(regime) and not any(has_won(r) for r in Regime if r < regime)
    set: {winner: regime}
  embargo-victory:
    text: China wins if Japan gives in to the embargo, whatever else has happened that month.
    when: japan_gave_in
    set: {winner: China}
    overrides: [victory]
  draw:
    text: The game is drawn when December 1945 passes without a winner.
    when: out_of_time and winners == 0 and not japan_gave_in
    set: {winner: Nobody}

triggers:
  forced-offensive:
    text: War between Germany and the Soviets makes Japan launch the offensive, once the Stalemate has been played.
    when: war[Eastern] and card[MajorOffensive] == Held and card[Stalemate] == Played
    do: launch_offensive()

claims:
  china-can-win-without-korea: {never: "japan_gave_in and holder[Korea] == Japan"}
  shares-with-no-surprise: {in: barbarossa, always: defined(surprise)}
  attackers-that-spain-ignores: {in: neutrals, never: "attacker[Spain] != Nobody and not defined(spain_joins)"}
