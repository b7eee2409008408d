"""A line of play replayed by the plain interpreter in both versions, up to the first thing that differs."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from ...model.expressions import Expr
from ...model.interpreter import Interpreter, Values
from ...model.piles import as_written, whole_cell
from ...model.referee import Illegal, Referee
from ...model.rulebook import Rulebook
from ...model.telling import quoted_move, step_before
from ...model.undefined import Halted, Undefined
from ...model.values import Cell, Value, listing, show, show_cell, tidy
from ...model.witness import Line, Move, Step, Witness, rolling
from ...solver.answers import Example
from ...solver.engines.product.pair import Lead, Measure, Pair
from ..common.replay import make_witness
from ..play.refusals import refuse_move
from .results import Difference, DifferenceKind, Side


class _Player:
    """One version's way along the line. Once `refusal` is set, it goes no further."""

    def __init__(self, pair: Pair, side: int, lead: Lead) -> None:
        self.book: Rulebook = pair.books[side]
        self.referee = Referee(self.book)
        self.shortest = lead.shortest
        self.situation: Values = {}
        self.steps: list[Step] = []
        self.refusal: Side | None = None
        misfit = None if side == lead.side else pair.misfit(lead.line.setup, side)
        if misfit is not None:
            reason = f"there is no {show_cell(misfit)} = {show(lead.line.setup[misfit])}"
            self.refusal = Side(legal=False, reason=reason)
            return
        self.setup = dict(lead.line.setup) if side == lead.side else pair.carried(lead.line.setup, side)
        try:
            self.situation = self.referee.start(self.setup)
        except Illegal as illegal:
            rules = tuple(rule.id for rule in self.referee.judge(self.setup)[0])
            self.refusal = Side(legal=False, reason=str(illegal), rules=rules)
        except Halted as halted:
            self.refusal = _halt(halted, None)

    def witness(self, seen: Values) -> Witness:
        line = Line(self.setup, tuple(step.move for step in self.steps))
        return make_witness(self.book, Example(line, self.shortest), self.steps, seen, self.situation)

    def side(self, value: Value | None = None, *cells: Cell) -> Side:
        return self.refusal or Side(value=value, witness=self.witness({cell: self.situation[cell] for cell in cells}))

    def holding(self, cell: Cell) -> Value:
        return as_written(self.book, {cell: self.situation[cell]}, self.situation)[whole_cell(self.book, cell)]

    def measured(self, expr: Expr, name: str = "") -> Side:
        interpreter = Interpreter(self.book, self.situation)
        try:
            return Side(value=interpreter.value(expr, {}), witness=self.witness(interpreter.seen))
        except Undefined as undefined:
            rules = undefined.root[1] if undefined.root else ()
            reason = f"it {undefined.reason}"
            if undefined.root and reason.startswith(f"it uses {name},"):
                reason = f"{listing(rules)} give it different values" if rules else "no rule sets it"
            return Side(reason=reason, rules=rules, witness=self.witness(interpreter.seen))

    def offer(self, move: Move) -> tuple[bool, Value | None]:
        """Whether the move is allowed, whatever is then rolled, and who decides on it."""
        action = self.book.actions.get(move.action)
        if action is None or move.pick.keys() != action.pick.keys() or self.referee.ended(self.situation):
            return False, None
        try:
            if all(move.pick[n] in d for n, d in action.pick.items()) and self.referee.allows(
                self.situation, action, move.pick
            ):
                return True, Interpreter(self.book, self.situation).value(action.by, move.pick) if action.by else None
        except Halted:
            pass
        return False, None

    def play(self, move: Move) -> Value:
        """Gives the chance of the move's roll."""
        before = self.situation
        try:
            self.situation, step = self.referee.play(before, move)
        except Illegal as illegal:
            reason = refuse_move(self.book, before, move, illegal).reason
            self.refusal = Side(legal=False, reason=reason, rules=(move.action,), witness=self.witness({}))
            return 0
        except Halted as halted:
            self.refusal = _halt(halted, self.witness({}))
            return 0
        self.steps.append(step)
        action, chance = self.book.actions[move.action], Fraction(1)
        for roll in action.rolls:
            chance *= self.referee.faces(before, action, roll, {**move.pick, **action.rolled_in(move)})[
                move.roll[roll.name]
            ]
        return tidy(chance)


def _halt(halted: Halted, witness: Witness | None) -> Side:
    fault = halted.fault
    reason = f"play halts, since {fault.id or fault.section} {halted.undefined.reason}"
    return Side(legal=False, reason=reason, rules=(fault.id,) if fault.id else (), witness=witness)


def replayed(pair: Pair, measures: Sequence[Measure], lead: Lead) -> Difference | None:
    """The measures are looked at where the line ends."""
    players = [_Player(pair, side, lead) for side in (0, 1)]

    def differing(kind: DifferenceKind, subject: str, sides: Sequence[Side], move: Move | None = None) -> Difference:
        return Difference(kind=kind, subject=subject, before=sides[0], after=sides[1], move=move)

    def state_or_end(move: Move | None) -> Difference | None:
        for cell in pair.shared_state:
            if players[0].situation[cell] != players[1].situation[cell]:
                sides = [p.side(p.holding(cell), cell) for p in players]
                return differing("state", show_cell(whole_cell(players[0].book, cell)), sides, move)
        ended = [each.referee.ended(each.situation) for each in players]
        if ended[0] != ended[1]:
            return differing("end", "", [each.measured(each.book.ended) for each in players], move)
        return None

    if any(each.refusal for each in players):
        return None if all(each.refusal for each in players) else differing("setup", "", [p.side() for p in players])
    found = state_or_end(None)
    for move in lead.line.moves:
        if found:
            return found
        offers = [each.offer(move) for each in players]
        teller = players[offers[1][0]]  # a version that allows it
        told = quoted_move(step_before(teller.book, teller.situation, move)) + rolling(move)
        of_move = partial(Difference, subject=str(move), move=move, told=told)
        chances = [each.play(move) for each in players]
        first, second = players
        if offers[0][0] != offers[1][0] or first.refusal or second.refusal:
            is_same = offers[0] == offers[1] and first.refusal and second.refusal
            return None if is_same else of_move(kind="move", before=first.side(), after=second.side())
        if offers[0] != offers[1]:
            return of_move(kind="player", before=first.side(offers[0][1]), after=second.side(offers[1][1]))
        found = state_or_end(move)
        if not found and chances[0] != chances[1]:
            found = of_move(kind="chance", before=first.side(chances[0]), after=second.side(chances[1]))
    for measure in () if found else measures:
        sides = [each.measured(expr, measure.name) for each, expr in zip(players, measure.exprs, strict=True)]
        values = [each.value for each in sides]
        if values[0] != values[1] and not (measure.where_defined and None in values):
            return differing("value", measure.name, sides)
    return found
