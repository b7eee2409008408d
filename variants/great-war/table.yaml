# The Great War Table: who may start where, and what scores. Every scene takes these rules from here.
# A scene supplies the board: `holder` and `veteran` as a turn begins, `last_holder` and `last_veteran` when all is
# over, and `side(e)`, the player of an empire.
format: 1
extends: hotw

tables:
  counters[Empire]: {file: table.csv}
  allowance[Empire]: {file: table.csv, column: pieces}
  most_in_a_land[Empire]: {file: table.csv, column: most in a Land}
  per_conquest[Empire]: {file: table.csv, column: per conquest}
  per_resource[Empire]: {file: table.csv, column: per resource}
  named_for[Empire, Land]:
    file: lands.csv
    column: use
    type: [nothing, start, fort, bonus]
    default: nothing
    aliases: {Northern European Plain: North European Plain}

readings:
  edition: {options: [1993], text: The ending was written for Avalon Hill's edition.}

scenes:
  table:
    readings:
      german_threshold:
        options: [3, 1, 5]
        missing: true
        text: Germany loses four points if it ends with fewer Northern European Lands than a number that is not printed.
      empty_lands:
        options: [pay, pay_nothing]
        text: Only Britain's entry allows for a space that nobody loses. Whether the others score for an empty Land.
      start_lands:
        options: [may_be_emptied, keep_one_army]
        text: Whether every army placed in a Land may march out of it.
      your_control:
        options: [by_colour, by_empire]
        text: Whether a Land held by one of the player's older empires is "under your control".
    define:
      # Starting
      holds(e, s): holder[s] == side(e)
      empire_holds(e, s): holds(e, s) and not veteran[s]
      may_start(e, s): >
        (e == Netherlands or named_for[e, s] == start) and (
          empire_holds(e, s) if e == France or e == Germany and your_control == by_empire else holds(e, s))
      start_count(e): sum(may_start(e, s) for s in Land)
      room(e): most_in_a_land[e] * start_count(e)
      # The text does not say what becomes of armies with no room. So that play can go on, they are forfeit.
      mustered(e): min(allowance[e], room(e))
      starts_together(e): e in [Russia, "Manchu Dynasty"]
      needs_no_land(e): e in [Britain, "United States"] or rebels(e)

      # The Americans, who reach any Atlantic coast at best, and Northern Europe alone from an ally's Sea
      atlantic: '"Atlantic Ocean"'
      may_land(water, s): in_the_north(s) or water == atlantic

      # The Manchu rebellion
      manchuria: '"Manchurian Plain"'
      rebels(e): e == "Manchu Dynasty" and not holds(e, manchuria)
      secure(e): >
        e == "Manchu Dynasty" and holds(e, manchuria) and all(holds(e, s) for s in neighbours(manchuria) if s in Land)
      security_points: 4

      # Conquest. What the taker gains, the loser loses, so a player's own Land brings nothing.
      open_sea(e, s): e == Britain and kind[s] == sea and not holds(e, s)
      is_rich(s): s in Land and resource[s]
      reward(e, p, has_resource): >
        0 if p == side(e) or p == Nobody and e != Britain and empty_lands == pay_nothing
        else per_resource[e] if has_resource else per_conquest[e]

      # The end of the sub-epoch
      in_the_north(s): area[s] == "Northern Europe"
      ends_with(e, s): last_holder(s) == side(e) and (your_control == by_colour or not last_veteran(s))
      dominates_the_north(p): >
        2 * sum(last_holder(s) == p for s in Land if in_the_north(s)) > sum(in_the_north(s) for s in Land)
      german_bonus: all(ends_with(Germany, s) for s in Land if named_for[Germany, s] == bonus)
      german_penalty: sum(ends_with(Germany, s) for s in Land if in_the_north(s)) < german_threshold
      adjustment(e): >
        -4 * (not ends_with(France, "Western Gaul")) if e == France
        else -4 * any(dominates_the_north(p) for p in Player if p != side(Britain)) if e == Britain
        else 4 * german_bonus - 4 * german_penalty if e == Germany
        else 0
      last_holder(s): holder[s]
      last_veteran(s): veteran[s]
