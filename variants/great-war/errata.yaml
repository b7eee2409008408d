# The smallest mends that leave no fault. They are suggestions, not the author's, and `war` already plays by them.
format: 1
title: A Great War ending for History of the World, with errata, on a reconstructed board
extends: rulebook.yaml

# One spelling for the North European Plain.
tables:
  named_for[Empire, Land]:
    type: [nothing, start, fort, bonus]
    default: nothing
    rows:
      Russia: {Dnieper: start, Caucasus: start, Western Steppe: start, North European Plain: start}
      Manchu Dynasty: {Manchurian Plain: start}
      France: {Western Gaul: start, Northern Gaul: start, Central Massif: start}
      Britain: {Albion: fort, Highlands: fort, Northern Gaul: fort}
      Germany:
        {Baltic Seaboard: start, Lower Rhine: start, Central Europe: start, Northern Gaul: start,
         Western Gaul: bonus, North European Plain: bonus}

scenes:
  table:
    extends: table
    readings:
      german_threshold: {options: [3], text: Germany loses four points if it ends with fewer than three Northern European Lands.}

  orders:
    extends: orders
    rules:
      nowhere-to-start:
        text: An empire with too few start Lands places what it can. With none, it forfeits its turn.
        for: {e: [Russia, Netherlands, France, Germany]}
        when: not has_start(e)
        set: {"takes_turn[e]": mustered(e) > 0}
      fewer-german-armies:
        text: German armies for which there is no room are forfeit.
        when: room(Germany) < allowance[Germany]
        set: {german_armies: mustered(Germany)}
      manchu-ousted:
        text: If their player does not hold the Manchurian Plain, the rebels must take it first, even if it is empty.
        when: rebels("Manchu Dynasty")
        set: {manchu_order: retake}
      manchu-secure:
        text: As an exception, rebels whose player holds it and every Land around it cannot expand, and score four points.
        when: secure("Manchu Dynasty")
        set: {manchu_order: stand, 'points_without_conquest["Manchu Dynasty"]': security_points}
        overrides: [manchu-at-home, conquests-only]

remove: [scenes.table]
