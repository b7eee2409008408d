"""Booleanisation: restates a question over switches, variables that are 0 or 1, of which each space has its own."""

from collections.abc import Iterable, Mapping

from ....model.limits import Budget
from ...terms.factory import Terms
from ...terms.global_terms import Links, is_connection
from ...terms.term import Assignment, Op, Term, below, conjuncts, evaluate_all, variables_of
from .few_values import restated, views_of
from .pieces import Pool, pool_of
from .problem import FEW_SPACES, TooLarge

_MOST_SWITCHES = 1000


class Switched:
    """A question that is rewritten in place. Each rewrite keeps the best value, and the way back to an assignment."""

    def __init__(self, terms: Terms, objective: Term, constraints: Iterable[Term]) -> None:
        self.terms = terms
        self.objective = objective
        self.demand = terms.all(constraints)
        self._meaning = {variable: variable for variable in variables_of(objective, self.demand)}
        self.spaces: list[Term] = []
        self.links: Links = ()
        self._pool: Pool | None = None

    def assignment(self, switches: Assignment) -> Assignment:
        """The values of the variables that the question first had."""
        switches = {**switches, **self._pool.placed(switches)} if self._pool else switches
        return dict(zip(self._meaning, evaluate_all(list(self._meaning.values()), switches), strict=True))

    def settle_fixed_variables(self, budget: Budget) -> None:
        """A position may be given as choices that rules or the claim pin down."""
        while fixed := dict(filter(None, map(_fixed_by, conjuncts(self.demand)))):
            budget.spend()
            self._replace_variables({variable: self.terms.const(value) for variable, value in fixed.items()})

    def pool_like_pieces(self) -> None:
        """Holds only where nothing asks which piece is where."""
        terms = self.terms
        connected = next((rule for rule in conjuncts(self.demand) if is_connection(rule)), None)
        if connected and (pool := pool_of(terms, connected.parts)):
            objective, demand = pool.restated(terms, [self.objective, self.demand])
            if not (objective.support | demand.support) & connected.support:
                self.objective, self.demand, self._pool = objective, terms.all([demand, *pool.rules(terms)]), pool

    def restate_few_values(self, budget: Budget) -> None:
        """A space may be taken by a choice that says more, such as how many armies go there."""
        rules = conjuncts(self.demand)
        connections = (rule for rule in rules if is_connection(rule) and rule.support.bit_count() > 1)
        spaces = {part.support: part for rule in connections for part in rule.parts}
        values: dict[Term, Term] = {}
        meanings, definitions = {}, []
        for variable, views in views_of([self.objective, *rules]).items():
            budget.spend()
            own = (rule for rule in rules if rule.support == variable.support)
            if new := restated(self.terms, variable, views, own, spaces.get(variable.support)):
                values |= new.terms
                meanings[variable] = new.terms[variable]
                definitions += new.rules
        # Rule by rule, since the views were taken so.
        self.objective, *changed = self.terms.substitute([self.objective, *rules], values)
        self.demand = self.terms.all((*map(self.terms.truth, changed), *definitions))
        self._mean(meanings)

    def give_spaces_switches(self) -> None:
        """Takes `connected` out of the demand, and leaves a switch for each of its parts in `spaces`."""
        terms = self.terms
        connected = next((rule for rule in conjuncts(self.demand) if is_connection(rule)), None)
        if connected is None:  # what is fixed has settled it
            raise TooLarge
        self.links = connected.data.links
        self.demand = terms.all(part for part in conjuncts(self.demand) if part is not connected)
        names: dict[Term, Term] = {}
        definitions = []
        for chosen in connected.parts:
            if chosen.op is Op.VAR and chosen not in self.spaces:
                self.spaces.append(chosen)
                continue
            switch = terms.variable("space")
            self.spaces.append(switch)
            definitions.append(terms.same(switch, chosen))
            core, name = (chosen.parts[0], terms.not_(switch)) if chosen.op is Op.NOT else (chosen, switch)
            if not core.is_const:
                names[core] = name
        self._replace(names, definitions)

    def multiply_out_objective(self) -> None:
        """A bonus such as "double if the capital is held" must not tie the whole score into one part."""
        self.objective = _multiplied_out(self.terms, self.objective)

    def split_wide_cases(self) -> None:
        """A rule such as `take[home]`, where `home` is a choice, becomes one for each home."""
        terms, rules = self.terms, []
        for rule in conjuncts(self.demand):
            if rule.op is Op.CASE and is_wide(rule):
                index, *options = rule.parts
                rules += [terms.implies(terms.equals(index, at), each) for at, each in enumerate(options, index.low)]
            else:
                rules.append(rule)
        self.demand = terms.all(rules)

    def name_parts_of_wide_terms(self) -> None:
        """Turns a rule such as "dominate two areas" into one for each area, and a plain count of their results."""
        roots = [*(part for _, part in summands(self.objective)[0]), *conjuncts(self.demand)]
        wide = [term for term in below(roots) if is_wide(term)]
        parts = dict.fromkeys(part for term in wide for part in term.parts if not (is_wide(part) or _is_plain(part)))
        names = {part: self.terms.variable("part", part.low, part.high) for part in parts}
        self._replace(names, [self.terms.same(name, part) for part, name in names.items()])

    def spell_numbers_in_binary(self) -> None:
        variables = variables_of(self.objective, self.demand)
        if sum((variable.high - variable.low).bit_length() for variable in variables) > _MOST_SWITCHES:
            raise TooLarge
        self._replace_variables({variable: self._binary(variable) for variable in variables if not variable.is_truth})

    def _binary(self, variable: Term) -> Term:
        """The last digit is worth only what is left, so that no setting leaves the variable's range."""
        span = variable.high - variable.low
        worths = [1 << digit for digit in range(span.bit_length() - 1)]
        worths.append(span - sum(worths))
        return self.terms.weighted(((worth, self.terms.variable("digit")) for worth in worths), variable.low)

    def _replace_variables(self, values: Mapping[Term, Term]) -> None:
        self._replace(values, [])
        self._mean(values)

    def _mean(self, values: Mapping[Term, Term]) -> None:
        meanings = self.terms.substitute(list(self._meaning.values()), values)
        self._meaning = dict(zip(self._meaning, meanings, strict=True))

    def _replace(self, values: Mapping[Term, Term], definitions: list[Term]) -> None:
        self.objective, demand = self.terms.substitute([self.objective, self.demand], values)
        self.demand = self.terms.all((self.terms.truth(demand), *definitions))


def summands(term: Term) -> tuple[list[tuple[int, Term]], int]:
    """A term as weighted parts and a constant."""
    if term.op is Op.SUM:
        return list(zip(term.data[0], term.parts, strict=True)), term.data[1]
    return [(1, term)], 0


def _multiplied_out(terms: Terms, term: Term) -> Term:
    if not is_wide(term):
        return term
    if term.op is Op.SUM:
        parts, constant = summands(term)
        return terms.weighted(((weight, _multiplied_out(terms, part)) for weight, part in parts), constant)
    if term.op is Op.IF and not is_wide(test := term.parts[0]):
        products = [(test, term.parts[1]), (terms.not_(test), term.parts[2])]
    elif term.op is Op.TIMES and not all(map(is_wide, term.parts)):
        narrow, wide = sorted(term.parts, key=is_wide)
        products = [(narrow, wide)]
    else:
        return term
    addends = []
    for factor, total in products:
        parts, constant = summands(_multiplied_out(terms, total))
        addends += [(constant, factor), *((weight, terms.times(factor, part)) for weight, part in parts)]
    return terms.weighted(addends)


def _fixed_by(constraint: Term) -> tuple[Term, int] | None:
    if constraint.op is Op.VAR:
        return constraint, 1
    if constraint.op in (Op.NOT, Op.EQUALS) and constraint.parts[0].op is Op.VAR:
        return constraint.parts[0], constraint.data or 0
    return None


def is_wide(term: Term) -> bool:
    return term.support.bit_count() > FEW_SPACES


def _is_plain(term: Term) -> bool:
    """A constant, a variable, or a weighted count of variables."""
    return all(part.op is Op.VAR for part in term.parts) if term.op in (Op.SUM, Op.NOT) else not term.parts
