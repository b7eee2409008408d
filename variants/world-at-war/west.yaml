# Poland, the fall of France, Vichy and the neutrals.
format: 1

readings:
  vichy_turns:
    text: Germany's four turns in Paris may have to come in a row, or may add up.
    options: [cumulative, consecutive]
  metropolitan_france:
    text: Vichy gets Metropolitan France, which to the letter includes Paris.
    options: [the_south, with_paris]
  turkey_and_spain:
    text: Their 10% rolls do not ask whether they are still neutral, and their rules stand under "Total War".
    options: [as_printed, rolls_while_neutral, after_pearl_harbor]

state:
  paris_turns: 0..5 = 0 # German turns that ended with Paris in hand and the Vichy card unplayed

define:
  paris_has_fallen: card[VichyRegime] != Undealt
  vichy_deadline: 4 if clocks_start == same_turn else 5
  in_play(country): country not in (Turkey, Spain) or turkey_and_spain != after_pearl_harbor or war[Pacific]

procedures:
  count_a_turn_in_paris(): |
    if card[VichyRegime] == Held and holder[Paris] == Germany:
        paris_turns += 1
    elif vichy_turns == consecutive:
        paris_turns = 0
  # Turkey may join a Germany that holds Kuwait, and Spain one that holds Gibraltar.
  sway(country, key, swayed): |
    if swayed and holder[key] == Germany and in_play(country):
        if side[country] == Nobody or turkey_and_spain != rolls_while_neutral:
            side[country] = Germany

outcomes:
  turkey_joins: {type: Regime, when: "attacker[Turkey] != Nobody"}
  spain_joins: {type: Regime, when: "attacker[Spain] != Nobody"}

rules:
  turkey-attacked-by-allies:
    text: An attack by the West or the Soviets puts Turkey on Germany's side.
    cite: Total War, Turkey
    when: attacker[Turkey] in (West, Soviets)
    set: {turkey_joins: Germany}
  turkey-attacked-by-germany:
    text: A German attack puts Turkey on the Soviet side.
    cite: Total War, Turkey
    when: attacker[Turkey] == Germany
    set: {turkey_joins: Soviets}
  spain-first-clause:
    text: A Western attack puts Spain on Germany's side.
    cite: Total War, Spain
    when: attacker[Spain] == West
    set: {spain_joins: Germany}
  spain-second-clause:
    text: A Western attack puts Spain on Germany's side.
    cite: Total War, Spain
    when: attacker[Spain] == West
    set: {spain_joins: Germany}

actions:
  western-blitz:
    text: Germany takes Oslo, Denmark and Eben Emael. The West and the Allied Minors lose half their readiness.
    cite: Early War
    by: Germany
    when: may_play(Germany, WesternBlitz)
    do: |
      card[WesternBlitz] = Played
      for country in (Oslo, Denmark, EbenEmael):
          side[country] = Germany
      readiness_lost[West] = 50
      readiness_lost[AlliedMinors] = 50
  establish-vichy:
    text: The north surrenders, Vichy gets the rest, Japan gets Indochina, and lend-lease begins from Boston.
    cite: Early War
    by: Germany
    when: may_play(Germany, VichyRegime) and holder[Paris] == Germany
    do: |
      card[VichyRegime] = Played
      holder[Lille] = Germany
      holder[Maginot] = Germany
      for country in (SouthernFrance, NorthAfrica, FrenchFleet):
          side[country] = Vichy
      if metropolitan_france == with_paris:
          holder[Paris] = Vichy
      side[Indochina] = Japan
      side[Boston] = West
  attack-vichy:
    text: Germany gets the south, and the West the colonies. The fleet goes to whichever did not attack.
    cite: Pre-Total War
    by: mover
    when: mover in (Germany, West) and side[SouthernFrance] == Vichy
    do: |
      side[SouthernFrance] = Germany
      side[NorthAfrica] = West
      side[Syria] = West
      side[FrenchFleet] = West if mover == Germany else Germany

triggers:
  poland-joins:
    text: After Germany's first turn Poland joins the West, which declares war.
    cite: Early War
    when: mover == West and not war[Western]
    do: |
      side[Poland] = West
      war[Western] = true
  april-1940:
    text: Germany is dealt the Western Blitz, unless it has attacked the Allied Minors or holds a Maginot hex.
    cite: Early War
    when: turn >= turn_of(1940, 4) and card[WesternBlitz] == Undealt
    do: card[WesternBlitz] = Lost if Germany in (attacker[AlliedMinors], holder[Maginot]) else Held
  allied-minors-join:
    text: Once attacked, the Allied Minors join the West and bring the Dutch East Indies.
    cite: Early War
    when: attacker[AlliedMinors] != Nobody and side[AlliedMinors] == Nobody
    do: |
      side[AlliedMinors] = West
      side[EastIndies] = West
  italy-joins:
    text: Italy joins a Germany that holds Lille.
    cite: Early War
    when: holder[Lille] == Germany and side[Italy] == Nobody
    do: |
      side[Italy] = Germany
      holder[Rome] = Germany
  paris-falls:
    text: Taking Paris deals Germany the Vichy card and the Eastern Blitz.
    cite: Early War; Pre-Total War
    when: holder[Paris] == Germany and not paris_has_fallen
    do: |
      card[VichyRegime] = Held
      card[EasternBlitz] = Held
  vichy-lapses:
    text: The Vichy card is lost after Germany's fourth turn in Paris.
    cite: Early War
    when: card[VichyRegime] == Held and paris_turns >= vichy_deadline
    do: card[VichyRegime] = Lost
  # Where the rules above give no answer, the country stays out.
  turkey-replies:
    when: attacker[Turkey] != Nobody and side[Turkey] == Nobody and defined(turkey_joins)
    do: side[Turkey] = turkey_joins
  spain-replies:
    when: attacker[Spain] != Nobody and side[Spain] == Nobody and defined(spain_joins)
    do: side[Spain] = spain_joins
