"""A finding as an editor's note, and as JSON."""

from collections.abc import Iterator, Sequence

from ...model.findings import Finding
from ...model.rulebook import Rulebook
from ...model.rules import Entry
from ...model.source import Place
from ...model.values import counted, on_one_line
from ...queries.common.results import Unchecked
from ..as_json import Json, fields_json
from ..text.terminal import Style, Styled, TextLine, paragraph, paragraphs, quoted, styled
from ..text.witness import witness_lines
from ..text.words import scene_words

MOST_RULES = 6


def rules_of(finding: Finding, rulebook: Rulebook) -> list[Entry]:
    """The rules, actions and triggers that a finding names."""
    scene = rulebook.in_scene(finding.scene)
    found = (scene.rules.get(id) or scene.actions.get(id) or scene.triggers.get(id) for id in finding.rules)
    return [entry for entry in found if entry is not None]


def source_lines(finding: Finding, rules: Sequence[Entry]) -> list[Place]:
    """The finding's own line. Where that holds only a rule's id, the conditions of its rules follow."""
    places = [finding.place]
    if finding.place.source.rstrip().endswith(":") and any(rule.place == finding.place for rule in rules):
        for rule in rules[:MOST_RULES]:
            parts = (getattr(rule, name, None) for name in ("when", "require"))
            places += [rule.place, *(part.place for part in parts if part is not None)]
    lines = {place.line: place for place in places if place.file == finding.place.file and place.source.strip()}
    return [lines[number] for number in sorted(lines)]


def rule_words(entry: Entry) -> str:
    cite = f" [{on_one_line(entry.cite)}]" if entry.cite else ""
    return f"{entry.id}{cite}: {on_one_line(entry.text)}" if entry.text else ""


def finding_lines(finding: Finding, rulebook: Rulebook) -> Iterator[TextLine]:
    style: Style = "faint" if finding.known else "bad" if finding.severity == "error" else "doubtful"
    scene = scene_words(finding.scene)
    label = f"{'known ' * finding.known}{finding.severity}"
    yield [Styled(f"{finding.place}: ", "strong"), Styled(f"{label}: {finding.code}", style), Styled(scene, "faint")]
    yield from paragraph(finding.message, 2)
    rules = rules_of(finding, rulebook)
    texts = list(filter(None, map(rule_words, rules)))
    for place in () if texts and len(texts) == len(rules) else source_lines(finding, rules):
        yield from quoted(place, 4, caret=False)
    yield from styled("faint", paragraphs(texts[:MOST_RULES], 4, 2))
    if finding.witness:
        yield from witness_lines(finding.witness)
    yield from paragraph(f"What to do: {finding.advice}", 2, 2) if finding.advice else ()
    yield from paragraph(f"Accepted: {on_one_line(finding.reason or '')}", 2, 2) if finding.known else ()


def unchecked_words(unchecked: Unchecked) -> str:
    scene = f" in {unchecked.scene}" if unchecked.scene else ""
    so_far = [f"it survived {counted(unchecked.games, 'game')}"] if unchecked.games is not None else []
    so_far += [f"play was searched to {counted(unchecked.depth, 'move')}"] if unchecked.depth is not None else []
    return f"{unchecked.what}{scene}: {unchecked.reason}" + f" ({'; '.join(so_far)})" * bool(so_far)


def finding_json(finding: Finding) -> Json:
    return fields_json(finding, "code severity message advice rules subjects place scene witness known reason")


def unchecked_json(unchecked: Unchecked) -> Json:
    return fields_json(unchecked, "what codes scene reason depth games")
