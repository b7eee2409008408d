format: 1
title: Smallholding, a game of laying tiles

parameters: {width: 4, turns: 4}

board: {spaces: Square, grid: square, columns: width, rows: 3}

sets:
  Land: [Bare, Farmhouse, Wheat, Wood, Lake]
  Tile: [Acres, Mill, Copse, Jetty, Lodge, Pond]

tables:
  left[Tile]: {rows: {Acres: Wheat, Mill: Wheat, Copse: Wood, Jetty: Lake, Lodge: Wood, Pond: Lake}}
  right[Tile]: {rows: {Acres: Wheat, Mill: Lake, Copse: Wheat, Jetty: Wood, Lodge: Lake, Pond: Lake}}
  barns_on[Tile]: {rows: {Acres: 0, Mill: 1, Copse: 1, Jetty: 1, Lodge: 2, Pond: 0}}

state:
  bag: {pile: Tile, start: Tile}
  hand: {pile: Tile}
  used: {pile: Tile}
  land[s in Square]: {type: Land, start: Farmhouse if s == B2 else Bare}
  barns[Square]: 0..2 = 0

define:
  bare: (s for s in Square if land[s] == Bare)
  matches(s, kind): any(land[n] in [kind, Farmhouse] for n in neighbours(s))
  fits(t, a, b): land[b] == Bare and (matches(a, left[t]) or matches(b, right[t]))
  estates: groups((s for s in Square if land[s] in [Wheat, Wood, Lake]), alike)
  worth(estate): len(estate) * sum(barns[s] for s in estate)
  score: sum(worth(estate) for estate in estates)

paths:
  alike:
    text: Squares of the same land that share a side are one estate.
    when: land[origin] == land[target]

actions:
  draw:
    told: draw a tile
    when: len(hand) == 0
    roll: {tile: {from: bag}}
    do: move(tile, bag, hand)
  lay:
    text: A tile covers two bare squares. One half has to touch the farmhouse, or land of its own kind.
    told: lay {tile} on {a} and {b}
    pick: {tile: hand, a: bare, b: "neighbours(a)"}
    when: fits(tile, a, b)
    do: |
      land[a] = left[tile]
      land[b] = right[tile]
      barns[a] = barns_on[tile]
      move(tile, hand, used)
  discard:
    text: A tile that fits nowhere is lost.
    told: discard {tile}
    pick: {tile: hand}
    when: not any(fits(tile, a, b) for a in bare for b in neighbours(a))
    do: move(tile, hand, used)

end: len(used) == turns

claims:
  best-score: {max: score}
  worst-score: {min: score, at: end}
  expected-score: {mean: score}
  largest-estate: {max: "max((len(estate) for estate in estates), default=0)"}
  chance-of-a-dozen: {odds: score >= 12}
