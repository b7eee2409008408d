# US mobilisation, aid and partisans.
format: 1

sets:
  Stage: [Boston, NorthEast, US, US13, US25]
  Recipient: [Soviets, China]
  Region: [EuropeanRussia, China, Yugoslavia, OtherBalkans, Indochina, Philippines]
  UnitList: [EuropeanRussia, China, Yugoslavia, Indochina]
  EventList: [EuropeanRussia, China, Yugoslavia, OtherBalkans, Indochina, Philippines]

tables:
  months_to_join[Stage]:
    rows: {US13: 13, US25: 25}
    default: 0

readings:
  winter:
    text: Winter closes Murmansk, and is never defined. Snow in November or March may count.
    options: [december_to_february, any_snow]

state:
  months_since_pearl_harbor: 0..25 = 0
  aided[Recipient]: bool = false
  partisans_rise: bool = false

define:
  us_at_war: side[US] == West
  is_winter: snow if winter == any_snow else month in (12, 1, 2)
  aid_route_open(regime): >
    holder[Mandalay] == West and holder[Kunming] == China if regime == China
    else holder[Murmansk] == Soviets and not is_winter

procedures:
  # STAND-IN: one rough hex in occupied Russia or China stands for all that could raise partisans.
  advance_the_total_war(revolt): |
    if war[Pacific] and months_since_pearl_harbor < 25:
        months_since_pearl_harbor += 1
    for regime in Recipient:
        aided[regime] = false
    partisans_rise = revolt and us_at_war and (holder[Moscow] == Germany or holder[EastChina] == Japan)

outcomes:
  partisan_country[Region]: {type: bool}

rules:
  partisan-unit:
    text: The list of units names four regions where partisans can appear.
    cite: Units
    for: {region: Region}
    set:
      partisan_country[region]: region in UnitList
  partisan-event:
    text: The event names five, with all the Balkan Minors in place of Yugoslavia.
    cite: Total War, Partisans
    for: {region: Region}
    set:
      partisan_country[region]: region in EventList

actions:
  send-aid:
    text: With the US at war, the West may aid China and the Soviets once a turn each, if the route is open.
    cite: Total War
    told: send aid to {regime}
    by: West
    pick: {regime: Recipient}
    when: mover == West and us_at_war and not aided[regime] and aid_route_open(regime)
    do: aided[regime] = true

triggers:
  britain-in-danger:
    text: A US at peace has its north-east brought in once German power in Britain passes 50.
    cite: Pre-Total War
    when: germans_in_britain > 50 and not us_at_war and side[NorthEast] == Nobody
    do: side[NorthEast] = West
  us-mobilises:
    text: The US joins in three stages, 0, 13 and 25 turns after Pearl Harbor, or all at once if it is invaded.
    cite: Total War
    for: {stage: Stage}
    when: side[stage] == Nobody and (us_invaded or war[Pacific] and months_since_pearl_harbor >= months_to_join[stage])
    do: side[stage] = West
