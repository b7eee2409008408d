# A SAMPLE. The cards, the calendar, the victory point table and the board set-ups are not in the published text,
# so every number in this folder is made up. To use the real ones, see the README.
format: 1

sets:
  Empire: {file: empires.csv, column: empire}
  Year: {file: calendar.csv, column: year} # 500 BC is -500
  Card: {file: cards.csv, column: card}
  Disaster: {file: cards.csv, column: card, where: {deck: disaster}}
  Revolt: {file: cards.csv, column: card, where: {deck: revolt}}
  Tactic: {file: cards.csv, column: card, where: {deck: [political, military, leader]}}
  Defence: {file: cards.csv, column: card, where: {deck: defensive}}
  Handicap: {file: cards.csv, column: card, where: {deck: handicap}}
  Realm: {file: empires.csv, column: empire}
  Event: {file: cards.csv, column: card, where: {deck: [disaster, revolt]}}

add:
  sets: {Realm: [none], Event: [none]}

tables:
  epoch_of[Year]: {file: calendar.csv, column: epoch}
  worth[Area, Epoch]: {file: areas.csv}
  setup_empire[Setup, Land]: {file: setups.csv, keys: [year, land], column: empire, type: Realm, default: none}
  setup_seat[Setup, Land]: {file: setups.csv, keys: [year, land], column: seat, type: Holder, default: 0}

  number[Empire]: {file: empires.csv}
  epoch[Empire]: {file: empires.csv}
  earliest[Empire]: {file: empires.csv}
  latest[Empire]: {file: empires.csv}
  strength[Empire]: {file: empires.csv, type: 1..5}
  home[Empire]: {file: empires.csv, column: start, type: Land}
  has_capital[Empire]: {file: empires.csv, column: capital}
  barbarian[Empire]: {file: empires.csv}
  armies_for[Empire, d6]: {file: recruitment.csv}
  navigation[Empire, Water]: {file: navigation.csv, column: range, type: [none, alone, plus], default: none}
  caret[Empire, Water]: {file: navigation.csv, default: false}

  deck[Card]: {file: cards.csv, type: Deck}
  effect[Card]: {file: cards.csv, type: Effect}
  valid_from[Card]: {file: cards.csv, column: from}
  valid_until[Card]: {file: cards.csv, column: until}
  figure[Card]: {file: cards.csv, column: number, default: 0}
  # A revolt's Land in brackets, or the Land of a political card.
  named_land[Card]: {file: cards.csv, column: land, type: Spot, default: none}
  all_lands[Card]: {file: cards.csv, default: false}
  for_barbarians[Card]: {file: cards.csv, column: barbarians, default: true}
  lists_land[Card, Land]: {file: card-lands.csv, where: {kind: land}, column: listed, default: false}
  lists_region[Card, Region]: {file: card-lands.csv, where: {kind: region}, column: listed, default: false}
