"""Terms as a linear program. Where a term cannot be said exactly, it is left freer than it is."""

from collections import defaultdict
from collections.abc import Sequence
from typing import assert_never

from ....model.limits import Budget, Unfinished
from ...terms.global_terms import Joined
from ...terms.labels import Label
from ...terms.problem import Problem
from ...terms.term import Op, Term, below
from .cuts import FIRST
from .groups import Groups, Measure, Measures, Share, best_splits, membership
from .program import Linear, LinearProgram, total
from .shapes import BOTH, DOWN, UP, Cluster, Tables, clusters, polarities
from .ways import Ways

_LARGEST = 2**30
_FEW_FACTORS = 64  # values of a factor, up to which a product is exact


class Relaxation:
    def __init__(self, problem: Problem, budget: Budget) -> None:
        self.terms, self.budget, self.program = problem.terms, budget, LinearProgram()
        roots = [problem.value.top, *problem.rules]
        self._measures = Measures(self.terms, below(roots), budget)
        wholes = [each.whole for each in self._measures.all.values()]
        every, self._sides = below([*roots, *wholes]), polarities(roots, wholes)
        if any(max(-term.low, term.high) > _LARGEST for term in every):
            raise Unfinished("a number is too large")
        self._tables = Tables(self.terms, every, self._measures.is_led_by, budget)
        keys = {term: key for (_, key), term in problem.cells.items()}
        self._clusters = clusters(self.terms, every, self._tables, keys, budget)
        self._probing = budget.tuning.probing
        self._made: dict[Term, Linear] = {}
        self._flags: dict[Term, dict[int, Linear]] = {}
        self._cases: dict[Cluster, list[Linear]] = {}
        self._extents: dict[Term, tuple[int, int]] = {}
        self._gains = defaultdict[tuple[Measure, tuple[int, ...]], dict[int, Linear]](dict)  # for each leader
        self._products = defaultdict[frozenset[Measure], dict[int, Linear]](dict)
        self._ways = Ways(self.terms, self.program, self.lin, _worths(every, roots[0]))
        self._groups = Groups(self.program, self.lin, self._measures, self._extent)
        for rule in sorted(problem.rules, key=lambda each: len(below([each]))):  # the plain ones narrow the others
            self._require(rule)
        self.objective = self.lin(roots[0])
        self._merge_groups()
        self.demands = [*self._ways.demands, *self._groups.demands]
        self.variables = {term: self._made[term] for term in every if term.op is Op.VAR and term in self._made}

    def _require(self, rule: Term) -> None:
        program, inner = self.program, rule.parts[0] if rule.op is Op.NOT else rule
        if inner.op is Op.AT_MOST and inner not in self._clusters and inner.parts[0].op is Op.SUM:
            over = self.lin(inner.parts[0]) - inner.data
            program.at_most(over if inner is rule else 1 - over, 0)
        elif rule.op is Op.EQUALS and rule not in self._clusters and rule.parts[0].op is Op.SUM:
            program.equate(self.lin(rule.parts[0]), rule.data)
        elif rule.op is Op.OR and rule not in self._clusters and rule not in self._tables.of:
            program.at_most(1 - total(map(self.lin, rule.parts)), 0)
        else:
            program.equate(self.lin(rule), 1)

    def lin(self, term: Term) -> Linear:
        if term not in self._made:
            self.budget.spend(40 + (0 if term.op is Op.GLOBAL else 3 * len(term.parts)))
            self._made[term] = self._translated(term)
        return self._made[term]

    def _extent(self, term: Term) -> tuple[int, int]:
        """Its bounds under the rows so far."""
        if term not in self._extents:
            value, ends = self.lin(term), [-term.low, term.high]
            for at, sign in enumerate((-1, 1)):
                before = self.budget.spent
                if ends[at] and self._probing > 0 and (solution := self.program.highest(value * sign, {}, self.budget)):
                    ends[at] = min(ends[at], solution.bound)
                self._probing -= self.budget.spent - before
            self._extents[term] = -ends[0], max(-ends[0], ends[1])
        return self._extents[term]

    def _translated(self, term: Term) -> Linear:
        if term.is_const:
            return Linear(constant=term.low)
        if term.op is Op.NOT:
            return 1 - self.lin(term.parts[0])
        if term in self._clusters:
            cluster = self._clusters[term]
            return total(flag * value for flag, value in zip(self._joint(cluster), cluster.values[term], strict=True))
        if term.op is not Op.SUM and term in self._tables.of:
            return self._tabled(*self._tables.of[term])
        if membership(term):
            return self._groups.member(term)
        if term.op is Op.SUM:
            return self._sum(term)
        if term.op is Op.GLOBAL and not isinstance(term.data, Label):
            return self._ways.value(term, self._sides.get(term, BOTH))
        if term.op is Op.TIMES:
            return self._product(*term.parts)
        result = self.program.column(term.low, term.high, term.is_truth or term.op in (Op.VAR, Op.QUOTIENT))
        self._define(term, result, self._sides.get(term, BOTH))
        return result

    def _sum(self, term: Term) -> Linear:
        shares = self._measures.shares.get(term, ())
        items = [(w, p) for w, p in zip(term.data[0], term.parts, strict=True) if not any(p in s.parts for s in shares)]
        for _, part in items:
            if membership(part):
                self._groups.counted(part.parts[0], self._sides.get(part, BOTH))
        return total((*map(self._groups.share, shares), *(self.lin(part) * w for w, part in items), term.data[1]))

    def _flags_of(self, base: Term) -> dict[int, Linear]:
        """Whether it has each value."""
        if base not in self._flags:
            program, value = self.program, self.lin(base)
            if base.is_truth:
                return {0: 1 - value, 1: value}
            low, high = self._extents.get(base, (base.low, base.high))
            rank = FIRST if base in self._extents else 1
            flags = self._flags[base] = {each: program.column(rank=rank) for each in range(low, high + 1)}
            program.equate(total(flags.values()), 1)
            program.equate(total(flag * each for each, flag in flags.items()), value)
        return self._flags[base]

    def _joint(self, cluster: Cluster) -> list[Linear]:
        if cluster not in self._cases:
            cases = self._cases[cluster] = [self.program.column(rank=0) for _ in cluster.cases]
            for at, (variable, classes) in enumerate(cluster.classes.items()):
                flags = self._flags_of(variable)
                for number, values in enumerate(classes):
                    own = (flag for flag, case in zip(cases, cluster.cases, strict=True) if case[at] == number)
                    self.program.equate(total(own), total(flags.get(value, 0) for value in values))
        return self._cases[cluster]

    def _tabled(self, base: Term, values: Sequence[int]) -> Linear:
        share = self._measures.alone(base)
        if share is None or share.factor != 1:
            usual = max(values, key=values.count)  # which then needs no entries
            return total(flag * (values[at - base.low] - usual) for at, flag in self._flags_of(base).items()) + usual
        self.lin(base)
        gains = tuple(value - values[0] for value in values[: self._extent(share.measure.whole)[1] + 1])
        columns = self._gains[share.measure, gains]
        if share.leader not in columns:
            columns[share.leader] = self.program.column(min(gains), max(gains), 0)
        return columns[share.leader] + values[0]

    def _product(self, first: Term, second: Term) -> Linear:
        program, one, other = self.program, self._measures.alone(first), self._measures.alone(second)
        if one and other and one.leader == other.leader and one.measure.graph is other.measure.graph:
            return self._group_product(one, other)
        (low, high), (least, most) = self._extent(first), self._extent(second)
        if high - low > most - least:
            return self._product(second, first)
        if high - low >= _FEW_FACTORS:
            corners = [(a, b) for a in (low, high) for b in (least, most)]
            result = program.column(min(a * b for a, b in corners), max(a * b for a, b in corners), 0)
            for (a, b), sign in zip(corners, (1, -1, -1, 1), strict=True):  # McCormick's envelope
                program.at_most((self.lin(first) * b + self.lin(second) * a - a * b - result) * sign, 0)
            return result
        pieces = {}
        for value, flag in self._flags_of(first).items():
            pieces[value] = program.column(min(least, 0), max(most, 0), 0)
            program.at_most(flag * least, pieces[value])
            program.at_most(pieces[value], flag * most)
        program.equate(total(pieces.values()), self.lin(second))
        return total(piece * value for value, piece in pieces.items())

    def _group_product(self, *shares: Share) -> Linear:
        columns = self._products[frozenset(each.measure for each in shares)]
        if (leader := shares[0].leader) not in columns:
            ends = [max(0, self._extent(each.measure.whole)[1]) for each in shares]
            columns[leader] = self.program.column(0, ends[0] * ends[1], 0)
            for share, other, most in zip(shares, reversed(shares), reversed(ends), strict=True):
                least = other.measure.weights.get(leader, self.terms.false).low
                self.program.at_most(columns[leader] * share.factor, self._groups.share(share) * most)
                if least:
                    self.program.at_most(self._groups.share(share) * least, columns[leader] * share.factor)
        return columns[leader] * (shares[0].factor * shares[1].factor)

    def _merge_groups(self) -> None:
        for pair, columns in list(self._products.items()):
            wholes = sorted((each.whole for each in pair), key=lambda each: each.number)
            self.program.at_most(total(columns.values()), self._product(wholes[0], wholes[-1]))
        for (measured, gains), columns in list(self._gains.items()):
            together, flags = total(columns.values()), self._flags_of(measured.whole)
            for sign in (1, -1):
                best = best_splits([sign * gain for gain in gains])
                if not measured.leaders <= columns.keys():  # the other groups count nothing
                    best = best_splits([max(0, each) for each in best])
                self.program.at_most(together * sign, total(flags.get(at, 0) * most for at, most in enumerate(best)))

    def _define(self, term: Term, result: Linear, sides: int) -> None:
        """The usual rows for each operation."""
        program = self.program
        parts = [] if term.op is Op.GLOBAL else list(map(self.lin, term.parts))

        def cap(most: Linear) -> None:
            if sides & UP:
                program.at_most(result, most)

        def floor(least: Linear) -> None:
            if sides & DOWN:
                program.at_most(least, result)

        def choice(options: Sequence[tuple[Linear, Term]]) -> None:
            cap(total(flag * option.high for flag, option in options))
            floor(total(flag * option.low for flag, option in options))
            for flag, option in (each for each in options if not each[1].is_const):
                other = options[flag is options[0][0]][1] if len(options) == 2 else term
                cap(self.lin(option) + (1 - flag) * (other.high - option.low))
                floor(self.lin(option) + (1 - flag) * (other.low - option.high))

        match op := term.op:
            case Op.AND:
                for part in parts:
                    cap(part)
                floor(total(parts) - (len(parts) - 1))
            case Op.OR | Op.MAX:
                for part in parts:
                    floor(part)
                cap(total(part - each.low for part, each in zip(parts, term.parts, strict=True)) + term.low)
                if op is Op.MAX and sides & UP:
                    flags = [program.column() for _ in parts]
                    program.equate(total(flags), 1)
                    for flag, part, each in zip(flags, parts, term.parts, strict=True):
                        cap(part + (1 - flag) * (term.high - each.low))
                    cap(total(flag * each.high for flag, each in zip(flags, term.parts, strict=True)))
            case Op.IF:
                choice([(parts[0], term.parts[1]), (1 - parts[0], term.parts[2])])
            case Op.CASE:
                index, *options = term.parts
                choice([(flag, options[at - index.low]) for at, flag in self._flags_of(index).items()])
            case Op.AT_MOST | Op.EQUALS:
                low, high = term.parts[0].low - term.data, term.parts[0].high - term.data
                over = parts[0] - term.data
                under = program.column() if op is Op.EQUALS else Linear()
                above = 1 - result - under
                program.at_most(under + result, 1)
                program.at_most(over, above * high - under)
                program.at_most(above + (under if op is Op.EQUALS else result) * low, over)
            case Op.QUOTIENT | Op.REMAINDER:
                if term.parts[1].is_const:
                    top, bottom = term.parts[0], term.parts[1].low
                    if op is Op.REMAINDER:
                        program.equate(result, parts[0] - self.lin(self.terms.quotient(*term.parts)) * bottom)
                    else:
                        program.at_most(result * bottom, self.lin(top))
                        program.at_most(self.lin(top), result * bottom + (bottom - 1))
            case Op.VAR | Op.GLOBAL | Op.CONST | Op.SUM | Op.NOT | Op.TIMES:
                pass
            case _:
                assert_never(op)


def _worths(every: Sequence[Term], objective: Term) -> dict[Term, int]:
    weights = dict(zip(objective.parts, objective.data[0], strict=True)) if objective.op is Op.SUM else {}
    return {term: abs(weights.get(term, 1)) for term in every if isinstance(term.data, Joined)}
