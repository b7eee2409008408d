"""Generated games that also use what the loader expands: a grid, parameters, piles, pools and the short forms.

The three spaces are a corner of a grid, of squares or of hexes, so all the forms of `GameWriter` can stand in them too.
"""

import re

import yaml
from expression_generator import FORMS
from game_generator import GameWriter

SPACES = ({"East": "A1", "North": "A2", "South": "B1"}, {"East": "0101", "North": "0102", "South": "0201"})
WORDS = [
    *(("whole", form) for form in ("column(<space>)", "row(<space>)", "size", "len(lines(size))", "bag[<space>]")),
    ("whole", "sum(sum(worth[y] for y in run) for run in lines(2) if <space> in run)"),
    ("whole", "sum(len(ray(<space>, way)) * row(y) for way in Direction for y in ray(<space>, way))"),
    ("whole", "sum(x * worth[y] for x, y in [(<whole>, East), (2, <space>)])"),
    ("whole", "sum(worth[x] - worth[y] for x, y in pairs(Space))"),
    *(("whole", form) for form in ("sum(worth[y] for y in bag)", "len(stack)", "fee(<whole> % 3, <space>)")),
    *(("space", form) for form in ("next(<space>, Space)", "previous(<space>, <others>)", "<stepped>", "<placed>")),
    ("space", "<topmost>"),
    *(("spaces", form) for form in ("bag", "stack", "ray(<space>, SouthEast)", "route[<space>]")),
    ("condition", "(<space> in stack)"),
]
STATEMENTS = [
    "held[<space>], gold = <condition>, <whole> % 4",
    "for x, y in [(<space>, <condition>), (at, false)]: held[x] = y",
    *("<moved>", "move(bag, bag, stack)", "move(stack, stack, bag)"),
    "for x in stack:\n    if worth[x] > <whole>: move(x, stack, bag)",
    "move([x for x in bag if x not in stack], bag, stack)",
]
LATER = re.compile(r"bag|stack|topmost|moved|fee")


def varied_writer(seed, **options):
    """Every third game has the words."""
    return WordsWriter(seed // 3, **options) if seed % 3 == 2 else GameWriter(seed, **options)


class WordsWriter(GameWriter):
    def renamed(self, text):
        return re.sub(r"\b(East|North|South)\b", lambda word: SPACES[self.seed % 2][word[1]], text)

    def rulebook(self):
        book = yaml.safe_load(super().rulebook())
        with self.local("hand") as hand, self.local("space") as space:
            do = f"move({hand}, bag, stack)\nat = {space}\ngold = (sum(throw) + n + {self.whole(1)}) % 4"
        book["actions"]["deal"] = {
            "pick": {"n": "mood..0", space: "neighbours(at)", "few": {"some": "0..1", "from": "stack"}},
            "when": "len(few) == 0" + ("" if self.risky() else " and len(bag) >= 2"),
            "roll": {"throw": "2d2", hand: {"draw": 2, "from": "bag"}},
            "do": do + ("\nturn += 1" if self.moves else ""),
        }
        return self.renamed(yaml.safe_dump(book, sort_keys=False, width=10**6))

    def materials(self):
        book = super().materials()
        del book["sets"]
        grid, gap = ("hex", "0202") if self.seed % 2 else ("square", "B2")
        book["board"] = {"spaces": "Space", "grid": grid, "columns": "size", "rows": 2, "without": [gap]}
        book["tables"]["route[Space]"] = {"type": "Space", "default": [], "rows": {"East": ["South", "North", "South"]}}
        return {"parameters": {"size": 2}} | book

    def state(self):
        piles = {
            "bag": {"pile": "Space", "start": {"East": 1, "South": 1}},
            "stack": {"pile": "Space", "ordered": True},
        }
        piles["stack"]["start"] = self.pick([], ["South"])
        self.learn("bag", "stack", "topmost", "moved")
        return piles | super().state()

    def before_the_dice(self, book):
        super().before_the_dice(book)
        book["outcomes"]["fee(amount in 0..2, spot in Space)"] = {"type": "0..2"} | (
            {} if self.risky() else {"default": 0}
        )
        book["rules"]["f"] = {"when": "amount > stake", "set": {"fee": "(amount + row(spot)) % 3"}}
        self.learn("fee")
        book["rules"]["r"] = book["rules"].pop("r") | {"require": f"stake == 0 or {self.featured('condition')}"}

    def can_write(self, form):
        return super().can_write(form) and all(word in self.known for word in LATER.findall(form))

    def filled(self, form, depth):
        return self.renamed(super().filled(form, depth))

    def atom(self, kind):
        return self.renamed(super().atom(kind))

    def any_of(self, forms, depth):
        kind = next((kind for kind, usual in FORMS.items() if forms is usual), None)
        own = [form for each, form in WORDS if each == kind and self.can_write(form)]
        return super().any_of(own if own and self.chance(0.4) else forms, depth)

    def featured(self, wanted, turn=0):
        kind, form = WORDS[(self.seed + 7 * turn) % len(WORDS)]
        if not self.can_write(form):
            return getattr(self, wanted)(1)
        return self.renamed(self.converted(self.filled(form, 0), kind, wanted))

    def featured_do(self, turn):
        statement = self.filled(STATEMENTS[(self.seed + turn) % len(STATEMENTS)], 1)
        return f"gold = {self.featured('whole', turn)} % 4\n{statement}"

    # The holes.

    def guarded(self, text):
        return text if self.risky() else f"({text} if defined({text}) else East)"

    def stepped(self, depth):
        return self.guarded(f"step({self.space(depth)}, {self.pick('NorthEast', 'SouthEast', 'NorthWest')})")

    def placed(self, depth):
        return self.guarded(f"space({self.whole(depth)}, 1 + {self.whole(depth)} % 2)")

    def topmost(self, _):
        return self.guarded("top(stack)")

    def others(self, depth):
        return f"(z for z in Space if z != {self.space(depth)}{' and row(z) > 1' * self.risky()})"

    def moved(self, depth):
        card, (source, target) = self.space(depth), self.random.sample(["bag", "stack"], 2)
        return f"if {'true' if self.risky() else f'{card} in {source}'}: move({card}, {source}, {target})"
