"""The result of `combos` as lines of text and as JSON."""

from collections.abc import Iterable, Iterator, Sequence

from ...model.values import counted, listing, plural
from ...queries.check.combos import Combination, CombosResult, Impossible
from ..as_json import Json, fields_json
from ..text.terminal import Styled, TextLine, paragraph, paragraphs
from ..text.witness import witness_lines


def show_combination(options: Combination) -> str:
    return " + ".join(option.name for option in options) or "(nothing)"


def forbidden_by(impossible: Impossible) -> str:
    rules = impossible.rules
    return f"{plural('rule', len(rules))} {listing(rules)}" if rules else "the given condition"


def legal_cut(combos: CombosResult) -> str:
    if combos.count is None:
        return f"{len(combos.legal):,} are listed, and there may be more."
    return f"{len(combos.legal):,} of {combos.count:,} are listed."


def impossible_cut(combos: CombosResult) -> str:
    larger = sum(len(each.options) > 2 for each in combos.impossible)
    if not larger:
        return "Every pair is here. There may be larger ones."
    more = "There are more." if combos.verdict == "answered" else "There may be more."
    return f"Every pair is here, and {larger:,} larger ones. {more}"


def _section(heading: str, rows: Iterable[str], whole: bool = True, more: str = "") -> Iterator[TextLine]:
    lines = paragraphs(rows, 2, 2)
    if lines or whole:
        yield from ("", [Styled(heading, "strong"), "" if lines else " none"], *lines)
    if lines and not whole and more:
        yield [Styled(f"  {more}", "doubtful")]


def _explained(impossible: Sequence[Impossible]) -> Iterator[str]:
    return (f"{show_combination(each.options)}: forbidden by {forbidden_by(each)}" for each in impossible)


def combos_lines(combos: CombosResult) -> Iterator[TextLine]:
    name = listing(combos.choices)
    if combos.verdict == "undefined":
        yield from paragraph(f"The combinations of {name} cannot be told, since a rule is undefined. {combos.note}")
        yield from witness_lines(combos.witness) if combos.witness else ()
        return
    if combos.count == 0:
        yield from paragraph(f"No combination of {name} is legal, because of {forbidden_by(combos.impossible[0])}.")
        return

    def whole(part: str) -> bool:
        return part not in combos.unfinished

    count = "Legal combinations" if combos.count is None else counted(combos.count, "legal combination")
    more = f"{legal_cut(combos)} --limit N lists more."
    yield from list(_section(f"{count} of {name}:", map(show_combination, combos.legal), whole("legal"), more))[1:]
    heading = "Impossible together, though legal with any one left out:"
    yield from _section(
        heading, _explained(combos.impossible), whole("impossible"), f"{impossible_cut(combos)} --limit N lists more."
    )
    yield from _section("Never legal:", _explained(combos.dead), whole("dead"))
    named = {id for each in (*combos.impossible, *combos.dead) for id in each.rules}
    yield from _section("Those rules:", (f"{id}: {text}" for id, text in combos.texts.items() if id in named), False)
    yield from _section("In every legal combination:", (each.name for each in combos.forced), whole("forced"))
    heading = f"{counted(len(combos.playtests), 'playtest')} in which every legal pair meets:"
    rows = (f"{number}. {show_combination(each)}" for number, each in enumerate(combos.playtests, 1))
    yield from _section(heading, rows, whole("playtests"))
    if combos.note:
        yield from ("", [Styled(combos.note, "doubtful")])


def combos_json(combos: CombosResult) -> Json:
    def names(options: Combination) -> list[str]:
        return [option.name for option in options]

    return {
        **fields_json(combos, "choices scene verdict note witness count unfinished given"),
        "texts": dict(combos.texts),
        "options": names(combos.options),
        "legal": [names(each) for each in combos.legal],
        "impossible": [{"options": names(each.options), "rules": list(each.rules)} for each in combos.impossible],
        "dead": [{"option": each.options[0].name, "rules": list(each.rules)} for each in combos.dead],
        "forced": names(combos.forced),
        "playtests": [names(each) for each in combos.playtests],
    }
