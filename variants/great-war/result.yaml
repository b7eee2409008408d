# One turn from any position at all, seen as its result: what each piece takes, and how the board ends.
# Borders are left out, so this allows all that `war` does and more, and its limits hold on any board.
# on-the-board.yaml puts the borders back, and finds the same limits.
format: 1
extends: table.yaml

scenes:
  result:
    extends: table
    sets:
      Piece: 1..4 # in the order in which they fight
    choices:
      holder[Space]: Holder
      veteran[Land]: bool
      conquers[Piece]: bool
      loser[Piece]: Holder
      rich[Piece]: bool # it takes a resource Land
      holder_at_end[Land]: Holder
      veteran_at_end[Land]: bool
    define:
      side(e): Red # no rule tells one colour from another
      fewest_starts(e): sum(n * most_in_a_land[e] < mustered(e) for n in range(allowance[e]))
      marchers(e): >
        allowance[e] if needs_no_land(e) else 0 if secure(e)
        else mustered(e) - fewest_starts(e) if start_lands == keep_one_army else mustered(e)
      within_means(e): sum(conquers[i] for i in Piece) <= marchers(e)
      is_a_turn_of(e): within_means(e)
      last_holder(s): holder_at_end[s]
      last_veteran(s): veteran_at_end[s]
      taken_from(e, p): sum(reward(e, p, rich[i]) for i in Piece if conquers[i] and loser[i] == p)
      conquests(e): sum(reward(e, loser[i], rich[i]) for i in Piece if conquers[i])
      gain(e): (security_points if secure(e) else conquests(e)) + adjustment(e)
