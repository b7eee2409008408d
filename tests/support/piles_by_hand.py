"""Small card games at random, with a twin that plays the same lines as Python, on plain lists."""

from collections import Counter
from fractions import Fraction
from itertools import permutations
from random import Random

PILES = ["deck", "hand[p]", "hand[1]", "hand[3 - p]", "table"]
FAULT = "fault"


class CardGame:
    def __init__(self, seed):
        self.random = random = Random(seed)
        self.cards = random.choice([["Ace", "King", "Queen"], [0, 1, 2], [5, 2, 9]])
        self.ordered = {name: random.random() < 0.4 for name in ("deck", "hand", "table")}
        self.starts = {"deck": random.choices(self.cards, k=4), "hand": random.choices(self.cards, k=seed % 2)}
        self.actions = {f"a{n}": self._action() for n in range(2)}

    def _action(self):
        random, rolls, lines = self.random, [], []
        for name in "xy"[: random.randrange(3)]:
            rolls.append((name, random.choice(["deck", *PILES[:3]]), random.choice([None, None, 2, 3, "p"])))
            lines.append(f"move({name}, {rolls[-1][1]}, {random.choice(PILES)})")
        for _ in range(random.randrange(not rolls, 3)):
            a, b, card = *random.choices(PILES, k=2), random.choice(self.cards)
            forms = [
                f"move({a}, {a}, {b})",
                f"if {card} in {a}: move({card}, {a}, {b})",
                f"move([c for c in {a} if c != {card}], {a}, {b})",
                f"move([c for c in {a} if len({a}) > 1 and c not in {b}], {a}, {b})",
                f"for c in {a}:\n  if c != {card}: move(c, {a}, {b})",
                f"if sum(c == {card} for c in {a}) > 1: move([{card}, {card}], {a}, {b})",
                f"give({a}, {b})",
                f"move({card}, {a}, {b})",
            ]
            if self.ordered[a.partition("[")[0]]:
                forms += [f"if len({a}) > 0: move(top({a}), {a}, {b})"] * 2
            lines.append(random.choice(forms))
        needs = [f"len({pile}) >= {size or 1}" for _, pile, size in rolls if random.random() < 0.9]
        return " and ".join(needs) or "True", rolls, "\n".join(lines)

    @property
    def give(self):
        return f"if {self.cards[0]} in source: move({self.cards[0]}, source, target)"

    @property
    def text(self):
        lines = [f"sets: {{Card: {self.cards}}}", f"procedures: {{'give(source, target)': '{self.give}'}}", "state:"]
        for name, ordered in self.ordered.items():
            key = "[1..2]" * (name == "hand")
            lines.append(f"  {name}{key}: {{pile: Card, ordered: {ordered}, start: {self.starts.get(name, [])}}}")
        lines += ["  turn: 0..2 = 0", "end: turn == 2", "actions:"]
        for id, (when, rolls, do) in self.actions.items():
            roll = ", ".join(f"{n}: {{from: '{pile}'{f', draw: {size}' if size else ''}}}" for n, pile, size in rolls)
            lines += [f"  {id}:", "    pick: {p: 1..2}", f"    when: {when}", f"    roll: {{{roll}}}", "    do: |"]
            lines += [f"      {line}" for line in [*do.split("\n"), "turn += 1"]]
        return "\n".join(lines)

    @property
    def start(self):
        return self._kept([self.starts["deck"], self.starts["hand"], self.starts["hand"], []])

    def _kept(self, piles):
        pairs = zip(("deck", "hand", "hand", "table"), piles, strict=True)
        return tuple(tuple(pile if self.ordered[name] else sorted(pile, key=self.cards.index)) for name, pile in pairs)

    def _names(self, state, p):
        game = self

        class Pile(list):
            def __iter__(self):
                cards = self[:]
                return iter(cards if self.ordered else sorted(cards, key=game.cards.index))

        def move(what, source, target):
            for card in list(what) if isinstance(what, list) else [what]:
                del source[len(source) - 1 - source[::-1].index(card)]
                target.append(card)

        piles = [Pile(each) for each in state]
        for pile, name in zip(piles, ("deck", "hand", "hand", "table"), strict=True):
            pile.ordered = self.ordered[name]
        names = {str(card): card for card in self.cards} | {"p": p, "move": move, "top": lambda pile: pile[-1]}
        names |= {"deck": piles[0], "hand": {1: piles[1], 2: piles[2]}, "table": piles[3]}
        exec(f"def give(source, target):\n  {self.give}", names)
        return names, piles

    def moves(self, state):
        """The chance of each result of each legal move."""
        legal = (
            (id, p) for id, each in self.actions.items() for p in (1, 2) if eval(each[0], self._names(state, p)[0])
        )
        return {move: self._results(state, *move) for move in legal}

    def _results(self, state, id, p):
        _, rolls, do = self.actions[id]
        results = Counter()

        def deal(rolls, named, gone, chance):
            names, piles = self._names(state, p)
            if not rolls:
                try:
                    exec(do, names | named)
                    results[self._kept([pile[:] for pile in piles])] += chance
                except ValueError:
                    results[FAULT] += chance
                return
            name, source, size = rolls[0]
            size = p if size == "p" else size
            number = next(at for at, pile in enumerate(piles) if pile is eval(source, names))
            ways = list(
                permutations([(number, at) for at in range(len(state[number])) if (number, at) not in gone], size or 1)
            )
            results[FAULT] += chance * (not ways)
            for way in ways:
                cards = [state[number][at] for _, at in way]
                deal(rolls[1:], named | {name: cards if size else cards[0]}, {*gone, *way}, chance / len(ways))

        deal(rolls, {}, set(), Fraction(1))
        return dict(+results)
