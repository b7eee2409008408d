# STAND-IN for the hex war, which is not in the text. Any enemy place can fall in any turn and power can be
# anywhere, so a promise that is proved here does not rest on a map. An example may be quicker than real play.
format: 1

sets:
  Place: [London, Paris, Lille, Maginot, Gibraltar, Kuwait, Rome, Berlin, Leningrad, Moscow, Stalingrad, Murmansk,
          Calcutta, Mandalay, Sydney, Tokyo, Korea, Manchuria, EastChina, Chungking, Kunming]
  # These change hands only by the text's events.
  Country: [Poland, Oslo, Denmark, EbenEmael, AlliedMinors, Italy, SouthernFrance, NorthAfrica, Syria, FrenchFleet,
            AxisMinors, Balkans, Turkey, Spain, Indochina, EastIndies, Boston, NorthEast, US, US13, US25]
  Neutral: [AlliedMinors, Balkans, Turkey, Spain]
  War: [Western, Eastern, Chinese, Pacific, Nomonhan]
  Power: [0, 25, 50, 75, 100]

tables:
  first_holder[Place]:
    type: Holder
    default: West
    rows: {Rome: Nobody, Berlin: Germany, Leningrad: Soviets, Moscow: Soviets, Stalingrad: Soviets, Murmansk: Soviets,
           Tokyo: Japan, Korea: Japan, Manchuria: Japan, EastChina: Japan, Chungking: China, Kunming: China}
  first_side[Country]:
    type: Holder
    default: Nobody
    rows: {SouthernFrance: West, NorthAfrica: West, Syria: West, FrenchFleet: West, Indochina: West}
  fights[War, Holder]:
    default: false
    rows:
      Western: {Germany: true, West: true}
      Eastern: {Germany: true, Soviets: true}
      Chinese: {Japan: true, China: true}
      Pacific: {Japan: true, West: true}
      Nomonhan: {Japan: true, Soviets: true}
  can_reach[Neutral, Mover]:
    default: false
    rows:
      AlliedMinors: {Germany: true}
      Balkans: {Germany: true}
      Turkey: {Germany: true, West: true, Soviets: true}
      Spain: {Germany: true, West: true}

state:
  holder[Place]: Holder = first_holder
  side[Country]: Holder = first_side
  war[w in War]: bool = w == Chinese
  attacker[Neutral]: Mover = Nobody
  german_border: Power = 75 # within four hexes of the Soviets
  germans_in_britain: Power = 0
  soviet_forward: Power = 50 # within four hexes of the border
  soviet_rear: Power = 50 # the rest that is west of the Urals
  us_invaded: bool = false

define:
  axis_minor_border: 25
  soviet_beyond_urals: 25
  enemies(a, b): a != b and any(war[w] and fights[w, a] and fights[w, b] for w in War)

actions:
  capture:
    text: Take a place from an enemy.
    told: capture {place}
    by: mover
    pick: {place: Place}
    when: enemies(mover, holder[place])
    do: holder[place] = mover
  attack-neutral:
    text: Declare war on a neutral.
    told: declare war on {country}
    by: mover
    pick: {country: Neutral}
    when: can_reach[country, mover] and side[country] == Nobody and attacker[country] == Nobody and in_play(country)
    do: attacker[country] = mover
  man-the-border:
    text: Germany moves power to or from the Soviet border.
    by: Germany
    pick: {power: Power}
    when: mover == Germany and not war[Eastern] and power != german_border
    do: german_border = power
  land-in-britain:
    text: Germany moves power to or from Britain.
    by: Germany
    pick: {power: Power}
    when: mover == Germany and war[Western] and power != germans_in_britain
    do: germans_in_britain = power
  deploy-soviets:
    text: The Soviets share out their power west of the Urals.
    by: Soviets
    pick: {forward: Power, rear: Power}
    when: mover == Soviets and not war[Eastern]
    do: |
      soviet_forward = forward
      soviet_rear = rear
  invade-us:
    text: An enemy of the West lands in the continental US, once some part of it has joined the war.
    by: mover
    when: enemies(mover, West) and not us_invaded and West in (side[Boston], side[NorthEast])
    do: us_invaded = true
