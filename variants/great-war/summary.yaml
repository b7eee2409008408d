# One turn from any position at all, seen as its result: where the armies started, and what they took.
# It allows all that `war` does, so a highest or lowest score here bounds every position of the board.
format: 1
extends: table.yaml

scenes:
  result:
    extends: table
    choices:
      empire: Empire
      mover: Player
      holder[Space]: Holder
      veteran[Land]: bool
      placed[Land]: 0..3
      taken[Space]: 0..4 # 1 for the first conquest, 2 for the second, and so on
      retaken_by[Land]: Holder # on a later turn of the sub-epoch
    define:
      side(e): mover
      beachhead(s): >
        empire == "United States" and (in_the_north(s) or adjacent(s, "Atlantic Ocean"))
        or rebels(empire) and s == manchuria
      in_reach(s): >
        any(placed[n] > 0 or 0 < taken[n] < taken[s] for n in neighbours(s) if n in Land)
      marchers: >
        allowance[empire] if empire in [Britain, "United States"] or rebels(empire)
        else sum(placed[s] - (placed[s] > 0 and start_lands == keep_one_army) for s in Land)
      last_holder(s): retaken_by[s] if retaken_by[s] != Nobody else mover if taken[s] > 0 else holder[s]
      last_veteran(s): veteran[s] and retaken_by[s] == Nobody and taken[s] == 0
      conquests(e): sum(price(e, s) for s in Space if taken[s] > 0)
      gain(e): (security_points if secure(e) else conquests(e)) + adjustment(e)
      taken_from(e, p): sum(price(e, s) for s in Space if taken[s] > 0 and holder[s] == p)
    rules:
      start-lands:
        text: Armies are placed only where the table allows, and no more in one Land than it allows.
        for: {s: Land}
        require: placed[s] == 0 or may_start(empire, s) and placed[s] <= most_in_a_land[empire]
      all-placed:
        text: Every army that has room is placed.
        require: sum(placed[s] for s in Land) == mustered(empire)
      one-start:
        text: Russia's armies all start in one Land.
        require: implies(starts_together(empire), sum(placed[s] > 0 for s in Land) <= 1)
      one-conquest-each:
        text: A piece takes at most one space, and a secure Manchu Dynasty takes none.
        require: sum(taken[s] > 0 for s in Space) <= (0 if secure(empire) else marchers)
      within-reach:
        text: A fleet takes any Sea. An army takes a Land next to a start Land or an earlier conquest, or lands there.
        for: {s: Space}
        require: >
          taken[s] == 0 or open_sea(empire, s)
          or s in Land and empire != Britain and placed[s] == 0 and (in_reach(s) or beachhead(s))
