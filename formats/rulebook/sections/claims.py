"""The `claims` and `known` sections."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import permutations

from ....model import expressions as e
from ....model.claims import QUESTIONS, YES_OR_NO, Answer, Cases, Claim, Question
from ....model.expressions import Expr
from ....model.findings import CODES
from ....model.known import Known
from ....model.rulebook import Rulebook
from ....model.source import did_you_mean, mistake
from ....model.tables import Table
from ....model.values import BOOL, Domain, Kind, Value, all_keys, listing
from ....model.variables import Role, Variable
from ...common.fields import TRUTHS, as_number, fields, one_or_more, text, texts_under, words
from ...common.tree import Items, Text, Tree
from .. import scope as t
from ..constants import folded
from ..language.expressions import Checker
from ..names import Names, check_size
from .cases import as_one_condition, read_clauses
from .entries import heading_of

_KEYS = (*QUESTIONS, "text", "cite", "in", "given", "expect", "over", "at", "player", "tolerance", "for")
_ONLY_FOR = {"for": YES_OR_NO, "over": ("count",), "player": ("odds", "mean"), "tolerance": ("odds", "mean")}
_TUPLE = re.compile(r"[(\[]([^()\[\]]*)[)\]]")


def read_claim(key: Text, tree: Tree, checker: Checker, rulebook: Rulebook) -> Claim:
    found = fields(tree, f"The claim {key.value}", _KEYS)
    asked = [question for question in QUESTIONS if question in found]
    if len(asked) != 1:
        message = f"The claim {key.value} asks {listing(asked) or 'nothing'}, and should ask one question."
        raise mistake(message, key.place, f"The questions are {listing(QUESTIONS)}.")
    kind = asked[0]
    for name, kinds in _ONLY_FOR.items():
        if name in found and kind not in kinds:
            raise mistake(f"`{name}` goes only with {listing(kinds)}.", found[name].place)
    if "at" in found and text(found["at"], "`at`").value != "end":
        raise mistake("`at` can only be `end`.", found["at"].place, "For the start of play, use at_start(...).")
    fit = t.number if kind == "mean" else t.single if kind in ("max", "min") else t.condition
    clauses, locals = read_clauses(found["for"], checker, rulebook) if "for" in found else ((), {})
    subject = _tuple_or_one(found[kind], checker) if kind == "values" else fit(checker.read(found[kind], locals))
    claim = Claim(
        kind,
        subject,
        checker.condition(found.get("given"), locals),
        tuple(_over(found["over"], checker)) if "over" in found else None,
        at_end="at" in found,
        expect=_expect(found["expect"], kind, subject, checker) if "expect" in found else None,
        tolerance=_tolerance(found["tolerance"]) if "tolerance" in found else None,
        scene=rulebook.scene,
        order=_order(kind, subject, checker),
        **heading_of(key, found),
    )
    if isinstance(subject, e.Listed):
        orders = tuple(_order(kind, part, checker) for part in subject.items)
        return replace(claim, subject=e.const(True, subject.place), over=subject.items, orders=orders)
    if clauses:
        cases = Cases(clauses, subject, claim.given)
        claim = replace(claim, subject=as_one_condition(kind, cases), given=e.TRUE, cases=cases)
    if kind in ("odds", "mean"):
        _check_given(claim, rulebook)
        return replace(claim, player=_player(found, key, rulebook, checker))
    return replace(claim, expect=True) if claim.expect is None and kind in YES_OR_NO else claim


def _tuple_or_one(tree: Tree, checker: Checker) -> Expr:
    """The parts of a tuple may be of different kinds, which those of a list may not."""
    if isinstance(tree, Items) and tree.items:
        parts = [checker.read(item, {}) for item in tree.items]
    elif not (parts := checker.read_tuple(tree)):
        return t.single(checker.read(tree, {}))
    quote = f"({', '.join(part.place.quote for part in parts)})"
    return e.Listed(tuple(map(t.single, parts)), place=replace(tree.place, quote=quote))


def _order(kind: Question, subject: Expr, checker: Checker) -> tuple[Value, ...]:
    among = subject.type.among
    if not t.is_member(subject) or among is None:
        return ()
    if kind == "values":  # only for showing, so sets that disagree do no harm
        return tuple(among if among.name else checker.names.home(among))
    return tuple(checker.names.order(among, among, subject.place))


def _over(tree: Tree, checker: Checker) -> Iterator[Expr]:
    names = checker.names
    for item in one_or_more(tree, "`over`"):
        name = item.value.strip()
        whole = names.variables.get(name) or names.tables.get(name) or names.outcomes.get(name, (None,))[0]
        if whole is None:
            yield t.single(checker.read(item, {}))
        else:
            for key in all_keys(whole.keys):
                index = tuple(e.const(part, item.place) for part in key)
                if isinstance(whole, Variable):  # whose cells tell a pile's order too
                    yield e.read(whole, *index, place=item.place)
                else:
                    yield checker.references.indexed(name, index, item.place)


def _expect(tree: Tree, kind: Question, subject: Expr, checker: Checker) -> Answer:
    def one(written: Text, subject: Expr = subject) -> Value:
        if kind in YES_OR_NO:
            return checker.names.value(written, BOOL, "`expect`")
        if t.is_member(subject):
            if written.value not in checker.names.members:
                raise checker.names.unknown(written.value, written.place)
            return written.value
        truth = TRUTHS.get(written.value) if kind in ("max", "min", "values") else None
        value = as_number(written.value) if truth is None else truth
        if value is None and checker.names.uses_parameter(written):
            return checker.names.whole(written, "`expect`")
        if value is None:
            raise mistake(
                f"`expect` should be a number or a fraction such as 2/3, not `{written.value}`.", written.place
            )
        return value

    if kind != "values":
        return one(text(tree, "`expect`"))
    if isinstance(subject, e.Listed):
        return tuple(tuple(map(one, row, subject.items)) for row in _rows(tree, len(subject.items)))
    if isinstance(tree, Text) and not t.is_member(subject) and (span := checker.names.span(tree)):
        check_size([Domain(span)], "`expect` would list", tree.place)
        return tuple(span)
    return tuple(map(one, one_or_more(tree, "`expect`")))


def _rows(tree: Tree, width: int) -> Iterator[list[Text]]:
    """Tuples as lists within a list, or as text: (1, Red), (2, Blue)."""
    for row in tree.items if isinstance(tree, Items) else [text(tree, "`expect`")]:
        if isinstance(row, Items):
            found = [[text(part, "A part of a tuple") for part in row.items]]
        else:
            written = text(row, "A tuple")
            inner = _TUPLE.findall(written.value) if not _TUPLE.sub("", written.value).strip(", []") else []
            found = [[replace(written, value=part.strip(" \"'")) for part in each.split(",")] for each in inner]
        if not found or any(len(each) != width for each in found):
            mend = "Write each in square brackets, as in [[1, Red], [2, Blue]]."
            raise mistake(f"`expect` should be a list of tuples with {width} parts each.", row.place, mend)
        yield from found


def _tolerance(tree: Tree) -> Fraction:
    written = text(tree, "`tolerance`").value.strip()
    is_scientific = re.fullmatch(r"[0-9]{0,40}\.?[0-9]{1,40}([eE][-+]?[0-9]{1,3})?", written)
    number = Fraction(written) if is_scientific else as_number(written)
    if number is None or number <= 0:
        message = f"`tolerance` should be a number above 0, such as 0.000001, not `{written}`."
        raise mistake(message, tree.place, "Leave it out for an exact answer.")
    return Fraction(number)


def _check_given(claim: Claim, rulebook: Rulebook) -> None:
    for part in e.conjuncts(claim.given):
        roles = {variable.role for variable in rulebook.variables_in(part)}
        if Role.STATE in roles or any(isinstance(node, e.Ever) for node in rulebook.reach(part)):
            mend = "Put the condition in the question itself, or start from a scene."
            raise mistake(f"For {claim.kind}, `given` keeps set-ups, so it may not read state.", part.place, mend)
        if {Role.CHOICE, Role.DICE} <= roles:
            message = f"For {claim.kind}, each part of `given` may read choices or dice, but not both."
            raise mistake(message, part.place, "Choices come before the dice. Join separate parts with `and`.")


def _player(found: dict[str, Tree], key: Text, rulebook: Rulebook, checker: Checker) -> Value | None:
    deciders = [action.by for action in rulebook.actions.values() if action.by is not None]
    if "player" not in found:
        if not deciders and len(rulebook.sides) == 1:  # whom `seen_by` names
            return rulebook.sides[0]
        if deciders or rulebook.sides:
            mend = "Add `player:` with the one who wants it high."
            why = "actions say who decides" if deciders else "`hidden` says who sees what"
            raise mistake(f"The claim {key.value} needs a player, since {why}.", key.place, mend)
        return None
    player = folded(t.single(checker.read(found["player"], {}, member=any(map(t.is_member, deciders)))))
    if not isinstance(player, e.Const):
        raise mistake("`player` should be one member or number.", player.place)
    t.alike([player, *deciders], player.place)
    if deciders and player.type.kind is Kind.MEMBER:
        sides = [str(each) for by in deciders if by.type.among for each in checker.names.home(by.type.among)]
        if player.value not in sides:
            raise mistake(
                f"{player.value} is not among those who decide.", player.place, did_you_mean(str(player.value), sides)
            )
    return player.value


def read_known(key: Text, tree: Tree, scenes: Sequence[Names]) -> Known:
    found = fields(tree, f"The known finding {key.value}", ("code", "reason", "rules", "subjects"), ("code", "reason"))
    code = text(found["code"], "`code`")
    if code.value not in CODES:
        raise mistake(f"There is no finding with the code {code.value}.", code.place, did_you_mean(code.value, CODES))
    rules, subjects = (tuple(each.value for each in texts_under(found, name)) for name in ("rules", "subjects"))
    keys = tuple(word for word in subjects if not any(names.section_of(word) for names in scenes))
    ordered = any(_is_ordered(names, word) for names in scenes for word in subjects)
    return Known(key.value, code.value, words(found, "reason"), rules, subjects, key.place, keys, ordered)


def _is_ordered(names: Names, name: str) -> bool:
    """Whether two of a name's keys share a value, so that only their order tells cells apart."""
    keyed = names.outcomes[name][0] if name in names.outcomes else names.variables.get(name) or names.tables.get(name)
    if keyed is None or (isinstance(keyed, Table) and keyed.symmetric):
        return False
    pairs = permutations(keyed.keys, 2)
    return any(value in b for a, b in pairs for value in (a.values[:1] if isinstance(a.values, range) else a))
