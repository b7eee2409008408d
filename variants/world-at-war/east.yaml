# The pact, the Eastern Blitz and the minors of 1941.
format: 1

sets:
  Surprise: [Minor, Major]

tables:
  surprise_loss[Surprise]:
    rows: {Minor: 50, Major: 100}
  surprise_points[Surprise]:
    rows: {Minor: 0, Major: 100}

readings:
  us_in_the_war:
    text: Soviet power counts double with the US "in the war", which may begin with any of three events.
    options: [whole_us, from_north_east, from_boston]
  minor_surprise_base:
    text: Only the first of the two 75% tests is limited to the forces west of the Urals.
    options: [west_of_urals, whole_army]
  minors_join_in_month:
    text: The Axis Minors and the Balkans join "in 1941", and no month is given.
    options: [4, 1, 12]
    missing: true

state:
  blitz_points: {type: [0, 100], start: 0}

define:
  pact_binds: turn >= turn_of(1940, 1) and not war[Eastern]
  garrison_limit: 4 if turn < turn_of(1941, 1) else 2 if turn < turn_of(1942, 1) else 1
  garrison: german_border + (axis_minor_border if side[AxisMinors] == Germany else 0)
  soviets_doubled: >
    us_at_war
    or us_in_the_war != whole_us and side[NorthEast] == West
    or us_in_the_war == from_boston and side[Boston] == West
  soviet_threat: 2 * soviet_forward if soviets_doubled else soviet_forward
  # Where the ratio has no value, play takes an empty border as a breach if there is anyone to see it.
  breach: pact_binds and soviet_forward > 0 and (garrison == 0 or not garrison_kept)
  west_of_the_urals: soviet_forward + soviet_rear
  second_base: west_of_the_urals + (soviet_beyond_urals if minor_surprise_base == whole_army else 0)
  minors_due: turn >= turn_of(1941, minors_join_in_month) or war[Eastern]

outcomes:
  garrison_kept: {type: bool, when: pact_binds}
  breach_means_war: {type: bool, when: breach}
  surprise: {type: Surprise, when: "card[EasternBlitz] == Held"}

rules:
  garrison-ratio:
    text: Soviet power on the border must stay under 4 times Germany's in 1940, twice in 1941, and once after that.
    cite: Early War
    when: pact_binds
    set: {garrison_kept: soviet_threat / garrison < garrison_limit}
  garrison-breach:
    text: Once they are awake, the Soviets answer a weak garrison with war.
    cite: Pre-Total War
    when: all_awake
    set: {breach_means_war: true}
  major-surprise:
    text: With under 75% of their power west of the Urals forward, the Soviets are badly surprised.
    cite: Pre-Total War
    when: card[EasternBlitz] == Held and soviet_forward / west_of_the_urals < 3/4
    set: {surprise: Major}
  minor-surprise:
    text: With over 75% forward, the surprise is a lesser one.
    cite: Pre-Total War
    when: card[EasternBlitz] == Held and soviet_forward / second_base > 3/4
    set: {surprise: Minor}

actions:
  eastern-blitz:
    text: Germany's only way to declare war on the Soviets. Where no level of surprise applies, there is none.
    cite: Pre-Total War
    by: Germany
    when: may_play(Germany, EasternBlitz)
    do: |
      if defined(surprise):
          readiness_lost[Soviets] = surprise_loss[surprise]
          blitz_points = surprise_points[surprise]
      card[EasternBlitz] = Played
      war[Eastern] = true

triggers:
  axis-minors-join:
    text: The Axis Minors join Germany in 1941, or as soon as it is at war with the Soviets.
    cite: Pre-Total War
    when: side[AxisMinors] == Nobody and minors_due
    do: side[AxisMinors] = Germany
  balkans-join:
    text: The Balkans join the West at the same time, or sooner if Germany attacks them.
    cite: Pre-Total War
    when: side[Balkans] == Nobody and (minors_due or attacker[Balkans] == Germany)
    do: side[Balkans] = West
  soviets-strike:
    text: The Soviets declare war, and Germany loses the Eastern Blitz.
    cite: Pre-Total War
    when: breach and defined(breach_means_war) and breach_means_war
    do: |
      war[Eastern] = true
      card[EasternBlitz] = Lost
