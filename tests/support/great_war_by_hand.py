"""The Great War ending in plain Python, under the default readings. Only the files of the board are shared."""

from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement, product

from hotw_by_hand import SPACES, rows

MANCHU, USA, MAN, ATLANTIC = "Manchu Dynasty", "United States", "Manchurian Plain", "Atlantic Ocean"
COUNTERS = {"Germany": 1, USA: 2, "Britain": 3, "France": 4, "Netherlands": 5, MANCHU: 6, "Russia": 7}
RUSSIAN = ["Dnieper", "Caucasus", "Western Steppe", "North European Plain"]
FRENCH = ["Western Gaul", "Northern Gaul", "Central Massif"]
GERMAN = ["Baltic Seaboard", "Lower Rhine", "Central Europe", "Northern Gaul"]


LANDS = [name for name, row in SPACES.items() if row["kind"] == "land"]
SEAS = [name for name, row in SPACES.items() if row["kind"] == "sea"]
NORTH = [name for name in LANDS if SPACES[name]["area"] == "Northern Europe"]
HARD = {name: {} for name in SPACES}  # for each neighbour, whether it is defended with two dice
for row in rows("borders.csv"):
    for a, b, hindering in ((row["from"], row["to"], ("difficult", "rugged")), (row["to"], row["from"], ("rugged",))):
        HARD[a][b] = row["terrain"] in hindering or bool(row["strait"]) or a not in LANDS


def chance_to_move_last(empire, line_up):
    """Each counter has a random place in the cup, so this is inclusion and exclusion over who is found later."""
    others = [COUNTERS[each] for each in line_up if each != empire]
    groups = (group for size in range(len(others) + 1) for group in combinations(others, size))
    return sum((-1) ** len(group) * Fraction(COUNTERS[empire], COUNTERS[empire] + sum(group)) for group in groups)


@cache
def chance_to_win_a_round(hard, walls):
    wins = losses = 0
    for a, b, *defence in product(range(1, 7), repeat=3 + hard):
        margin = max(a, b) - max(defence) - (walls != "none")
        wins += margin > 0
        losses += margin < 0 or (margin == 0 and walls == "fortress")
    return Fraction(wins, wins + losses)


def adjustment(empire, player, owner):
    north = [owner[land] for land in NORTH]
    if empire == "France":
        return -4 * (owner["Western Gaul"] != player)
    if empire == "Britain":
        return -4 * any(north.count(rival) > 5 for rival in set(north) - {player, "Nobody"})
    if empire == "Germany":
        return 4 * (owner["Western Gaul"] == owner["North European Plain"] == player) - 4 * (north.count(player) < 3)
    return 0


def price(empire, player, space, loser):
    if loser == player:
        return 0
    return 1 if empire == "Britain" else 3 if empire == "Netherlands" and SPACES[space]["resource"] == "true" else 2


def german_placements(held):
    return [each for each in combinations_with_replacement(held, 4) if max(map(each.count, each)) <= 2]


class Turn:
    """One empire's turn, after which the game ends. Forts and reinforcements bring it no points, and are left out."""

    def __init__(self, setup, empire):
        def column(name):
            return {key[0]: value for (each, key), value in setup.items() if each == name}

        self.empire, self.player = empire, setup["played_by", (empire,)]
        self.owner, self.armies, self.walls, self.older = map(column, ("owner", "armies", "walls", "older"))
        allies = [player for player, willing in column("willing").items() if willing and player != self.player]
        self.carriers = [sea for sea in SEAS if self.owner[sea] in allies and sea in HARD[ATLANTIC]]
        self.secure = empire == MANCHU and all(self.holds(each) for each in [MAN, *HARD[MAN]] if each in LANDS)

    def holds(self, space):
        return self.owner[space] == self.player

    def placements(self):
        """Each gives the start of every piece. None is off the board."""
        held = [land for land in LANDS if self.holds(land)]
        german = [land for land in GERMAN if land in held]
        french = [land for land in FRENCH if land in held and not self.older[land]]
        return {
            "Russia": [(land,) * 3 for land in RUSSIAN if land in held],
            MANCHU: [] if self.secure else [(MAN if MAN in held else None,) * 2],
            "Netherlands": list(combinations(held, min(2, len(held)))),
            "France": list(combinations_with_replacement(french, 3)),
            "Britain": [(None, None)],
            USA: [(None, None)],
            "Germany": german_placements(german) or [tuple(german * 2)],
        }[self.empire] or [()]

    def attacks(self, start, taken):
        """The targets of a piece, and whether each is hard. `taken` pairs each space with the start of its taker."""
        origins = [space for space, base in taken if base == start]
        if self.empire == "Britain":
            return {(sea, False) for sea in SEAS if not self.holds(sea)}
        if self.empire == MANCHU and not origins:
            return {(MAN, False)}
        found = {(land, hard) for origin in origins for land, hard in HARD[origin].items() if land in LANDS}
        if self.empire == USA:
            coasts = {land for water in [ATLANTIC, *self.carriers] for land in HARD[water] if land in LANDS}
            found |= {(land, True) for land in coasts if land in NORTH or not self.carriers}
        return found

    def gain(self, spaces):
        won = sum(price(self.empire, self.player, space, self.owner[space]) for space in spaces)
        return (
            won
            + 4 * self.secure
            + adjustment(self.empire, self.player, self.owner | dict.fromkeys(spaces, self.player))
        )

    def best(self, luck, payoff=int):
        """`luck` weighs the result of a round that is won against that of one that is lost."""
        gain = cache(self.gain)

        @cache
        def value(pieces, taken, hits):
            spaces = frozenset(space for space, _ in taken)
            results = [payoff(gain(spaces))]
            for start in set(pieces):
                at = pieces.index(start)
                rest = pieces[:at] + pieces[at + 1 :]
                for target, hard in self.attacks(start, taken):
                    if target in spaces:
                        continue
                    defenders = 0 if self.holds(target) else self.armies[target] - hits.count(target)
                    if defenders > 1:
                        won = value(pieces, taken, tuple(sorted((*hits, target))))
                    else:
                        won = value(rest, taken | {(target, start)}, hits)
                    chance = chance_to_win_a_round(hard, self.walls.get(target, "none"))
                    results.append(luck(chance, won, value(rest, taken, hits)) if defenders else won)
            return max(results)

        return max(value(each, frozenset((s, s) for s in each if s), ()) for each in self.placements())


def kind(chance, won, lost):
    return max(won, lost)


def worst_case(chance, won, lost):
    return min(won, lost)


def fair(chance, won, lost):
    return chance * won + (1 - chance) * lost
