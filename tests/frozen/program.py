"""A program that uses every public name and argument. It is run in a copy of `raid`."""

from fractions import Fraction

import ruleproof as r

told = []
timed = {"timeout": 600}
solved = {"readings": {"ties": "win"}, "solver": "auto", **timed}
watched = {"progress": told.append, **solved}

book = r.load(target=".", allow=["."], die=None)
assert isinstance(book, r.Rulebook) and (book.title, book.file) == ("A raid", "rulebook.yaml")
assert [list(each) for each in (book.actions, book.triggers, book.scenes)] == [["attack"], [], ["night"]]
assert list(book.claims) == ["richest", "fort", "heaviest", "lightest"]
assert list(book.in_scene(name="night").rules) == ["1.1", "1.2", "2.1", "2.2", "3.1"]
easier = r.load("easier.yaml")
assert r.load_text(text="format: 1\ntitle: Typed", folder=".").title == "Typed"

checked = r.check(rulebook=book, claims=None, **watched)
assert isinstance(checked, r.CheckResult) and checked.status() == checked.status(strict=True) == 0 and told
assert [each.value for each in checked.claims] == [1 + 5, 1 - Fraction(5, 6) ** 2, 4, 2]
assert isinstance(checked.findings[0], r.Finding) and checked.findings[0].known
assert r.check(book.under(readings={"ties": "lose"}), claims=["fort"]).claims[0].value == 0

asked = r.ask(rulebook=book, claim={"max": "score", "given": "raiders == 1"}, **watched)
assert isinstance(asked, r.ClaimResult) and (asked.verdict, asked.value, asked.status()) == ("answered", 5, 0)
assert isinstance(asked.witness, r.Witness) and asked.witness.line.setup["raiders", ()] == 1
assert asked.witness.line.moves[0] == r.Move(action="attack", pick={"place": "Fort"}, roll={"die": 6})

why = r.why(rulebook=book, condition="packed[Ram]", scene="night", **watched)
assert isinstance(why, r.WhyResult) and [rule.id for rule in why.rules] == ["1.2", "3.1"] and why.status() == 0

combos = r.combos(book, "packed", given="raiders == 1", scene=None, limit=10, **solved)
assert isinstance(combos, r.CombosResult) and (combos.count, combos.status()) == (8 - 2, 0)

here = r.load_position(file="here.csv", rulebook=book, scene="night", readings={"ties": "win"})
best = r.best(start=here, score="score", target="1", given="raiders == 2", player=None, top=2, **timed)
assert isinstance(here, r.Position) and isinstance(best, r.BestResult) and best.status() == 0
assert (best.highest.value, best.certain.value, best.target.value) == (6, 0, 1 - Fraction(1, 3) ** 2)
assert r.best(r.load_position("later.yaml", book)).mean.value == 1 + Fraction(5, 6)

start, line = r.load_record(file="won.record.yaml", rulebook=book, allow=["."])
played = r.replay(start=start, line=r.Line(setup=line.setup, moves=line.moves), **timed)
assert isinstance(played, r.Playthrough) and (played.ending, played.status()) == ("ended", 0)
assert played.outcomes == {("mood", ()): "Proud"}
refused = r.replay(*r.load_record("illegal.record.yaml"))
assert (refused.ending, refused.status()) == ("illegal", 1)

games = r.random_games(start=here, games=40, seed=3, tally=["score"], max_moves=5, **timed)
assert isinstance(games, r.RandomGames) and (games.played, games.endings["ended"].count, games.status()) == (40, 40, 0)

game = r.Game(start=book, setup={"raiders": 2, "packed": False})
hut, fort = game.legal_actions(state=game.start)
won = min(game.chance_outcomes(state=game.start, move=fort), key=lambda each: each.chance)
assert won.chance == Fraction(1, 6) and game.apply(state=game.start, move=won.move) == won.result
assert game.value(state=won.result, expression="score") == 5 and not game.ended(state=won.result)
assert game.cells(state=won.result) == {"held[Hut]": False, "held[Fort]": True, "left": 1}
faulty = r.Game(r.load("faulty.yaml"), {"raiders": 1, "packed": False})
fault = faulty.apply(faulty.start, won.move)
assert isinstance(fault, r.Fault)
try:
    game.apply(won.result, won.move)
    raise AssertionError("The fort was taken twice.")
except r.Illegal:
    pass

diff = r.diff(before=book, after=easier, **watched)
assert isinstance(diff, r.DiffResult) and diff.status() == 1

goal = {"vary": ["weight[Ram]"], "until": ["not packed[Ram]"], "keep": ["*"], "release": ["heaviest"], "scene": None}
mend = r.mend(rulebook=book, **goal, **watched)
assert isinstance(mend, r.MendResult) and (len(mend.edits), mend.size, mend.status()) == (1, 5 - 3, 0)

grid = {"over": ["worth[Hut]=2,3"], "positions": {"later": r.load_position("later.yaml", book)}, "claims": ["richest"]}
sweep = r.sweep(rulebook=book, **grid, workers=1, scheduler=None, point_timeout=600, **watched)
assert isinstance(sweep, r.SweepResult) and [row.answers["richest"].value for row in sweep.rows] == [2 + 5, 3 + 5]
assert sweep.status() == 0

assert "A raid" in r.html_report(rulebook=book, **timed)
assert [each.name for each in r.init(folder="new", variant=None)] == ["rulebook.yaml"]
variants = r.list_variants()
assert "chits" in [each.name for each in variants] and "rules" in r.schema()["properties"]
assert issubclass(r.InternalError, Exception)
try:
    r.ask(book, {"max": "lod"})
    raise AssertionError("A misspelt name was taken.")
except r.RulebookError as error:
    mistake = error.mistakes[0]

results = {"check": checked, "ask": asked, "why": why, "combos": combos, "best": best, "replay": played}
results |= {"illegal": refused, "random": games, "fault": fault, "diff": diff, "mend": mend, "sweep": sweep}
results |= {"variants": variants, "mistake": mistake}
