format: 1
title: A kingdom in which each group of like land scores its size times its crowns
sets:
  Land: [Bare, Wheat, Forest, Lake, Grass, Swamp, Mine]
  Tile: [W0, W1, F0, F1, L0, L1, G0, G1, G2, S0, S1, S2, M0, M1, M2, M3]
board: {spaces: Square, grid: square, columns: 5, rows: 5, without: [C3]}
tables:
  land_of[Tile]:
    rows: {W0: Wheat, W1: Wheat, F0: Forest, F1: Forest, L0: Lake, L1: Lake, G0: Grass, G1: Grass, G2: Grass,
           S0: Swamp, S1: Swamp, S2: Swamp, M0: Mine, M1: Mine, M2: Mine, M3: Mine}
  crowns_of[Tile]:
    rows: {W0: 0, W1: 1, F0: 0, F1: 1, L0: 0, L1: 1, G0: 0, G1: 1, G2: 2, S0: 0, S1: 1, S2: 2, M0: 0, M1: 1, M2: 2, M3: 3}
  copies[Tile]:
    rows: {W0: 21, W1: 5, F0: 16, F1: 6, L0: 12, L1: 6, G0: 10, G1: 2, G2: 2, S0: 6, S1: 2, S2: 2, M0: 1, M1: 1, M2: 3, M3: 1}
scenes:
  finished:
    choices:
      tile[Square]: Tile
    rules:
      box: {for: {t: Tile}, require: "sum(tile[s] == t for s in Square) <= copies[t]"}
    define:
      score: >
        sum(len(g) * sum(crowns_of[tile[s]] for s in g)
        for kind in Land for g in groups(s for s in Square if land_of[tile[s]] == kind))
  played:
    state:
      box: {pile: Tile, start: copies}
      laid: {pile: Tile}
      land[Square]: Land = Bare
      crowns[Square]: 0..3 = 0
    actions:
      lay:
        pick: {place: "(s for s in Square if land[s] == Bare)"}
        roll: {tile: {from: box}}
        do: |
          move(tile, box, laid)
          land[place] = land_of[tile]
          crowns[place] = crowns_of[tile]
    end: len(laid) == 24
    define:
      score: >
        sum(len(g) * sum(crowns[s] for s in g)
        for kind in Land if kind != Bare for g in groups(s for s in Square if land[s] == kind))
claims:
  finished: {in: finished, max: score}
  played: {in: played, max: score}
