# Who moves, and when: 76 months, September 1939 to December 1945.
format: 1

sets:
  Regime: [Germany, West, Soviets, Japan, China]
  Mover: [Germany, West, Soviets, Japan, China, Nobody]
  Holder: [Germany, West, Soviets, Japan, China, Nobody, Vichy]
  Card: [WesternBlitz, VichyRegime, EasternBlitz, Stalemate, MajorOffensive, PacificBlitz]
  CardStatus: [Undealt, Held, Played, Lost]
  Victim: [Poland, West, AlliedMinors, Soviets, US]

tables:
  next_up[Mover]:
    rows: {Germany: West, West: Soviets, Soviets: Japan, Japan: China}
    default: Nobody

readings:
  sleepers_wake:
    text: The overview wakes three regimes when Paris falls. The list of events wakes them after Vichy.
    options: [on_paris, after_vichy]
  clocks_start:
    text: Vichy's four turns and the embargo's six may or may not include the turn in which they begin.
    options: [same_turn, next_turn]
  snow_penalty:
    text: Snow costs 25 to 50% of readiness, and nothing says how much.
    options: [25, 50]
    missing: true

state:
  turn: 1..76 = 1
  mover: Mover = Germany # Nobody, between one month and the next
  snow: bool = false
  card[c in Card]: CardStatus = Held if c == Stalemate else Undealt
  readiness_lost[v in Victim]: {type: [0, 50, 100], start: 50 if v == Poland else 0}

define:
  year: 1939 + (turn + 7) // 12
  month: (turn + 7) % 12 + 1
  turn_of(y, m): 12 * (y - 1939) + m - 8
  all_awake: paris_has_fallen if sleepers_wake == on_paris else card[VichyRegime] == Played
  may_play(regime, c): mover == regime and card[c] == Held

outcomes:
  snow_readiness_loss: {type: 0..50, default: 0}

rules:
  snow:
    text: Snow lowers readiness in the northern zone.
    cite: Weather
    when: snow
    set: {snow_readiness_loss: snow_penalty}

actions:
  end-turn:
    text: Germany moves, then the West, then the other three if they are awake.
    cite: Overview
    by: mover
    when: mover != Nobody
    do: |
      if mover == Germany:
          count_a_turn_in_paris()
      mover = next_up[mover] if mover == Germany or all_awake else Nobody
      if mover == Japan and embargo:
          embargo_turn += 1

  new-month:
    text: Roll for weather, Turkey, Spain and partisans. December to February have snow; November and March may.
    cite: Weather; Total War
    when: mover == Nobody
    roll:
      cold: bool
      turkey_swayed: {from: bool, weight: 10 if turkey_swayed else 90}
      spain_swayed: {from: bool, weight: 10 if spain_swayed else 90}
      revolt: {from: bool, weight: 1 if revolt else 99}
    do: |
      turn += 1
      mover = Germany
      snow = month in (12, 1, 2) or cold and month in (11, 3)
      sway(Turkey, Kuwait, turkey_swayed)
      sway(Spain, Gibraltar, spain_swayed)
      advance_the_total_war(revolt)
