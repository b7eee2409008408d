# What the text tells each empire as its turn begins, clause by clause, with nothing filled in.
format: 1
extends: table.yaml

sets:
  Order: [expand, retake, stand]

scenes:
  orders:
    extends: table
    choices:
      mover: Player
      holder[Land]: Holder
      veteran[Land]: bool
    remove: [define.open_sea]
    define:
      side(e): mover
      has_start(e): start_count(e) >= (2 if e == Netherlands else 1)
    outcomes:
      takes_turn[e in Empire]: {type: bool, when: "e in [Russia, Netherlands, France, Germany]"}
      german_armies: {type: 0..4, when: has_start(Germany)}
      manchu_order: {type: Order}
      points_without_conquest[e in Empire]: {type: 0..4, when: "e not in [France, Britain, Germany]"}
    rules:
      mobilization:
        text: Russia, France and Germany start in a named Land that they hold, and the Netherlands in any two.
        cite: Great War Table
        for: {e: [Russia, Netherlands, France, Germany]}
        when: has_start(e)
        set: {"takes_turn[e]": true}
      four-german-armies:
        text: Germany places four armies, at most two in a Land.
        cite: Great War Table, Germany
        when: room(Germany) >= allowance[Germany]
        set: {german_armies: "allowance[Germany]"}
      manchu-at-home:
        text: If their player holds the Manchurian Plain, the rebels may expand.
        cite: Great War Table, Manchu Dynasty
        when: holds("Manchu Dynasty", manchuria)
        set: {manchu_order: expand}
      manchu-ousted:
        text: If another player holds it, they must take it first.
        cite: Great War Table, Manchu Dynasty
        when: holder[manchuria] not in [Nobody, mover]
        set: {manchu_order: retake}
      manchu-secure:
        text: If their player holds it and every Land around it, they cannot expand, and score four points.
        cite: Great War Table, Manchu Dynasty
        when: secure("Manchu Dynasty")
        set: {manchu_order: stand, 'points_without_conquest["Manchu Dynasty"]': security_points}
      conquests-only:
        text: Points come from conquests alone, but for the end adjustments of France, Britain and Germany.
        cite: The Great War Sub-Epoch
        for: {e: [Russia, Manchu Dynasty, Netherlands, United States]}
        set: {"points_without_conquest[e]": 0}
