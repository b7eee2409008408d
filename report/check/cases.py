"""The cases of a claim with `for`, as lines of text and as JSON."""

from collections.abc import Iterator, Sequence

from ...model.source import Place
from ...model.values import counted, listing, on_one_line, plural, show
from ...model.witness import show_bindings
from ...queries.common.results import CaseResult, ClaimResult
from ..as_json import Json, fields_json, value_json

MOST_PLACES = 8
MOST_WITNESSES = 100  # in JSON


def places_words(places: Sequence[Place]) -> str:
    """File by file: "setup.csv, cells C2 and C3; manifest.csv, cell E2"."""
    files: dict[str, list[Place]] = {}
    for place in places:
        files.setdefault(place.file, []).append(place)
    parts = []
    for file, within in files.items():
        noun = "cell" if all(place.cell for place in within) else "line"
        names = dict.fromkeys(place.cell if noun == "cell" else place.line for place in within)
        parts.append(f"{file}, {plural(noun, len(names))} {listing(names, most=MOST_PLACES)}")
    return "; ".join(parts)


def case_words(case: CaseResult) -> str:
    """The case, where it is written, and what is wrong with it."""
    where = f" ({places_words(case.places)})" if case.places else ""
    moves = len(case.witness.steps) if case.witness else 0
    said = [f"the question {case.reason}"] if case.reason else []
    for each in case.witness.culprits[:3] if case.witness else ():
        inner = {name: value for name, value in each.bindings.items() if name not in case.bindings}
        values = listing((f"{on_one_line(name)} = {show(value)}" for name, value in each.values.items()), most=8)
        said += [f"for {show_bindings(inner)}, " * bool(inner) + values] * bool(values)
    when = f"after {counted(moves, 'move')}, " if moves else ""
    why = f": {when}{'; '.join(said)}" if said else ""
    return f"{show_bindings(case.bindings) or 'every case'}{where}{why}"


def case_groups(claim: ClaimResult) -> Iterator[tuple[str, list[str]]]:
    """A heading and its cases. Those that one bad cell spoils are told together."""
    if claim.offenders:
        what = {"always": "Not always so", "never": "It can happen"}.get(claim.kind, "Impossible")
        yield (
            f"{what} for {len(claim.offenders):,} of {counted(claim.cases or 0, 'case')}",
            [*map(case_words, claim.offenders)],
        )
    alike: dict[object, list[CaseResult]] = {}
    for case in claim.undefined_cases:
        alike.setdefault((case.reason, case.places) if case.reason else None, []).append(case)
    if alike:
        lines = [
            case_words(first)
            + f"; so too {listing((show_bindings(each.bindings) for each in rest), most=4)}" * bool(rest)
            for first, *rest in alike.values()
        ]
        yield f"No value for {counted(len(claim.undefined_cases), 'case')}", lines


def cases_json(claim: ClaimResult) -> Json:
    if not claim.cases_of:
        return {}

    def details(cases: Sequence[CaseResult]) -> list[Json]:
        return [
            {
                "case": value_json(case.bindings),
                "message": case_words(case),
                "places": [fields_json(place, "file line column cell") for place in case.places],
                "witness": value_json(case.witness) if count < MOST_WITNESSES else None,
            }
            for count, case in enumerate(cases)
        ]

    return {
        "offenders": [value_json(case.bindings) for case in claim.offenders],
        "undefined_cases": [value_json(case.bindings) for case in claim.undefined_cases],
        **fields_json(claim, "cases unsettled_cases"),
        "offender_details": details(claim.offenders),
        "undefined_details": details(claim.undefined_cases),
    }
