format: 1
title: Habitats and wildlife, each scored by its groups
board: {spaces: Hex, grid: hex, columns: 6, rows: 4}
sets: {Land: [Forest, River, Prairie, Marsh, Peak], Animal: [Bear, Elk, Salmon, Hawk, Fox]}
tables:
  lives[Animal, Land]:
    default: false
    rows:
      Bear: {Forest: true, Peak: true}
      Elk: {Prairie: true, Forest: true}
      Salmon: {River: true, Marsh: true}
      Hawk: {Peak: true, Marsh: true, Prairie: true}
      Fox: {Forest: true, Prairie: true, Marsh: true}
  herd[1..4]: {rows: {1: 2, 2: 4, 3: 7, 4: 10}}
  run[1..7]: {rows: {1: 2, 2: 5, 3: 8, 4: 12, 5: 16, 6: 20, 7: 25}}
  pairs[0..4]: {rows: {0: 0, 1: 4, 2: 11, 3: 19, 4: 27}}
choices: {"land[Hex]": Land, "animal[Hex]": Animal}
define:
  of(a): (h for h in Hex if animal[h] == a)
  corridors: sum(max((len(g) for g in groups(h for h in Hex if land[h] == t)), default=0) for t in Land)
  bears: pairs[min(4, sum(len(g) == 2 for g in groups(of(Bear))))]
  elks: sum(herd[min(4, len(g))] for g in groups(of(Elk)))
  salmon: sum(run[min(7, len(g))] for g in groups(of(Salmon)))
  hawks: 3 * sum(len(g) == 1 for g in groups(of(Hawk)))
  foxes: sum(sum(any(animal[n] == a for n in neighbours(h)) for a in Animal) for h in of(Fox))
  score: corridors + bears + elks + salmon + hawks + foxes
rules:
  home: {for: {h: Hex}, require: "lives[animal[h], land[h]]"}
  tiles: {for: {t: Land}, require: "sum(land[h] == t for h in Hex) <= 6"}
  tokens: {for: {a: Animal}, require: "len(of(a)) <= 8"}
claims:
  habitats: {max: score}
