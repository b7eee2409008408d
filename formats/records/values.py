"""A value, a collection or a roll, as a record spells it and as the engines hold it."""

from collections.abc import Iterable, Sequence

from ...model.rules import Roll
from ...model.source import Place, did_you_mean, mistake
from ...model.values import Bundle, Domain, Key, Kind, Value, show
from ...model.witness import Rolled
from ..common.fields import TRUTHS, as_number, one_or_more, text
from ..common.tree import Tree


def read_roll(tree: Tree, roll: Roll) -> Rolled:
    if roll.draw is None:
        return read_value(tree, roll.domain, roll.name)
    drawn = [read_value(each, roll.domain, roll.name) for each in one_or_more(tree, roll.name)]
    is_cut_short = roll.in_order and 0 < len(drawn) < roll.draw  # as when the pile ran out
    return tuple(drawn) if is_cut_short else as_hand(drawn, roll, tree.place)


def as_hand(drawn: Sequence[Value], roll: Roll, place: Place, mend: str = "") -> Rolled:
    if roll.sizes is not None:
        if len(drawn) not in roll.sizes:
            size = Domain(roll.sizes) if len(roll.sizes) > 1 else roll.draw
            raise mistake(f"{roll.name} is {size} of {roll.domain}, and this has {len(drawn)}.", place, mend)
        return tuple(drawn) if roll.in_order else _in_set_order(drawn, roll.domain)
    if not len(drawn) == len(set(drawn)) == roll.draw:
        raise mistake(f"{roll.name} is a draw of {roll.draw} from {roll.domain}, all different.", place, mend)
    return tuple(each for each in roll.domain if each in drawn)


def _in_set_order(values: Iterable[Value], domain: Domain) -> Key:
    return tuple(sorted(values, key=lambda each: domain.position(each) or 0))


def as_bundle(values: Sequence[Value], domain: Domain, of: Domain, name: str, place: Place) -> Value:
    for items in (tuple(values), _in_set_order(values, of)):
        if (spelling := domain.spelling(Bundle(items, of))) is not None:
            return spelling
    raise mistake(f"{name} cannot be {Bundle(tuple(values), of)}: it takes its value from {domain}.", place)


def read_value(tree: Tree, domain: Domain, name: str) -> Value:
    if isinstance(first := domain.values[0], Bundle):
        values = [read_value(each, first.of, name) for each in one_or_more(tree, name)]
        return as_bundle(values, domain, first.of, name, tree.place)
    written = text(tree, f"The value of {name}").value
    value = written if domain.kind is Kind.MEMBER else TRUTHS.get(written, as_number(written))
    spelling = None if value is None else domain.spelling(value)
    if spelling is None:
        mend = did_you_mean(written, map(show, domain)) if domain.kind is not Kind.NUMBER else ""
        raise mistake(f"{name} cannot be {written or 'empty'}: it takes its value from {domain}.", tree.place, mend)
    return spelling
