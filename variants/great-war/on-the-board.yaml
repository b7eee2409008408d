# The same claims with the borders put back, so that each example is a position of this board. It takes longer.
format: 1
title: A Great War ending for History of the World, with its limits found on the reconstructed board
extends: errata.yaml

scenes:
  result:
    extends: result
    choices:
      placed_in[Piece]: Land
      origin[Piece]: Space
      target[Piece]: Space
    rules:
      conquest:
        text: An attack crosses one border, and a space is conquered only once in a turn.
        for: {i: Piece}
        require: >
          not conquers[i] or adjacent(origin[i], target[i])
          and loser[i] == holder[target[i]] and rich[i] == is_rich(target[i])
          and not any(conquers[j] and target[i] == target[j] for j in Piece if j < i)
    define:
      is_placed(e, i): i <= mustered(e)
      is_start(e, s): any(is_placed(e, i) and placed_in[i] == s for i in Piece)
      companions(e, i): sum(is_placed(e, j) and placed_in[j] == placed_in[i] for j in Piece if j > i)
      well_placed(e, i): >
        may_start(e, placed_in[i]) and companions(e, i) < most_in_a_land[e]
        and (not starts_together(e) or placed_in[i] == placed_in[1])
      may_march(e, i): needs_no_land(e) or is_placed(e, i) and (start_lands == may_be_emptied or companions(e, i) > 0)
      may_take(e, i): >
        open_sea(e, target[i]) if e == Britain
        else target[i] in Land and not is_start(e, target[i]) and (
          is_placed(e, i) and origin[i] == placed_in[i]
          or any(conquers[j] and origin[i] == target[j] for j in Piece if j < i)
          or rebels(e) and target[i] == manchuria
          or e == "United States" and origin[i] in Water and may_land(origin[i], target[i]))
      is_a_turn_of(e): >
        within_means(e) and all(
          implies(is_placed(e, i), well_placed(e, i)) and implies(conquers[i], may_march(e, i) and may_take(e, i))
          for i in Piece)
      # Later turns are left out here.
      is_taken(s): any(conquers[i] and target[i] == s for i in Piece)
      last_holder(s): Red if is_taken(s) else holder[s]
      last_veteran(s): veteran[s] and not is_taken(s)
    remove: [choices.holder_at_end, choices.veteran_at_end]
