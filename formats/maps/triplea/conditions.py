"""TripleA conditions that can never hold, and the triggers that wait for them in vain."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ....model.findings import Finding
from ....model.source import Place
from ....model.values import listing
from .game import Attachment, GameFile, option_key, respelt, whole
from .options import GROUPS

_COUNTED = re.compile(r"\w+(ownership|exclusion|presence)territories|atwarplayers|techs")
_HARMLESS = frozenset(("switch", "uses", "objectivevalue", "chance"))  # changing these mends no condition
Literal = tuple[str, bool]  # a condition, and the value that it must have


@dataclass(frozen=True)
class _Verdict:
    """What is certain of a condition."""

    value: bool | None = None
    causes: frozenset[str] = frozenset()  # the faulty conditions that fix its value
    needs: frozenset[Literal] = frozenset()  # what has to be so for it to hold


def condition_findings(game: GameFile) -> Iterator[Finding]:
    """Conditions are judged in file order, since the game wants each defined before it is used."""
    attachments = game.of_kind("rules", "trigger", "politicalaction", "useraction")
    namesakes = Counter(each.name for each in attachments)
    changed, forced = _touched_by_triggers(game)
    verdicts: dict[str, _Verdict] = {}
    faults: list[tuple[Attachment, str, Place]] = []
    stopped: dict[str, list[str]] = {}
    guards: set[str] = set()  # faulty conditions that keep a trigger from firing until another fires it
    for attachment in attachments:
        changes = changed.get(attachment.name, set())
        if changes - _HARMLESS or (not changes and _is_switched_off(attachment, game)):
            continue
        names = [respelt(item) for option in attachment.options.get("conditions", ()) for item in option.items]
        parts = {name: verdicts.get(name, _Verdict()) for name in names}
        if fault := next(_faults(attachment, names, parts), None):
            if attachment.name not in forced:
                faults.append((attachment, *fault))
            verdict = _Verdict(attachment.is_on("invert"), frozenset([attachment.name]))
        else:
            verdict = _verdict(attachment, names, parts, "switch" in changes)
            if verdict.value is False and attachment.name in forced:
                guards |= verdict.causes
            elif verdict.value is False and attachment.kind != "rules":
                for cause in verdict.causes:
                    stopped.setdefault(cause, []).append(attachment.name)
        if namesakes[attachment.name] == 1:
            verdicts[attachment.name] = verdict
    for attachment, reason, place in faults:
        if attachment.name in stopped or attachment.name not in guards:
            yield _finding(attachment, reason, place, stopped.get(attachment.name, []))


def _touched_by_triggers(game: GameFile) -> tuple[dict[str, set[str]], set[str]]:
    """The options that triggers change in each attachment, and the triggers that others fire with no test."""
    changed: dict[str, set[str]] = {}
    forced = set()
    for trigger in game.of_kind("trigger", "useraction"):
        fired = (option.items for option in trigger.options.get("activatetrigger", ()))
        forced |= {respelt(items[0]) for items in fired if len(items) > 4 and items[4].lower() == "false"}
        names = {option_key(item) for each in trigger.options.get("playerproperty", ()) for item in each.items[-1:]}
        for target in trigger.options.get("playerattachmentname", ()):
            for name in target.items[:1]:
                changed.setdefault(respelt(name), set()).update(names)
    return changed, forced


def _is_switched_off(attachment: Attachment, game: GameFile) -> bool:
    setting = attachment.value("gameproperty")
    return attachment.value("switch").lower() == "false" or (bool(setting) and game.setting(setting) != "true")


def _faults(attachment: Attachment, names: Sequence[str], parts: dict[str, _Verdict]) -> Iterator[tuple[str, Place]]:
    for name, (*_, option) in attachment.options.items():
        if _COUNTED.fullmatch(name):
            needed, listed = whole("".join(option.items[:1])) or 0, Counter(option.items[1:])
            if 0 < len(listed) < needed and listed.keys().isdisjoint((*GROUPS, "each")):
                repeated = [item for item, times in listed.items() if times > 1]
                why = f", since {listing(repeated)} counts only once" if repeated else ""
                yield f"its {option.name} needs {needed} of a list of {len(listed)}{why}", option.place
    if (rounds := attachment.last("rounds")) and rounds.items:
        spans = [re.fullmatch(r"(\d{1,9})-(\d{1,9})", item) for item in rounds.items]
        if all(span and int(span[1]) > int(span[2]) for span in spans):
            yield f"its rounds {rounds.value} run backwards", rounds.place
    if names and (wanted := _wanted(attachment, len(names))) is not None and wanted.start > len(names):
        yield f"it needs {wanted.start} of a list of {len(names)} conditions", attachment.place
    needs = _needs(attachment, names, parts)
    for name in sorted(name for name, value in needs if value and (name, False) in needs):
        yield f"it needs {name} both to hold and not to hold", attachment.place


def _wanted(attachment: Attachment, listed: int) -> range | None:
    """How many of its conditions have to hold."""
    kind = attachment.value("conditiontype").upper() or "AND"
    if found := re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", kind):
        return range(int(found[1]), int(found[2] or found[1]) + 1)
    return {"AND": range(listed, listed + 1), "OR": range(1, listed + 1), "XOR": range(1, 2)}.get(kind)


def _needs(attachment: Attachment, names: Sequence[str], parts: dict[str, _Verdict]) -> frozenset[Literal]:
    """What its list of conditions demands, before any inversion."""
    if _wanted(attachment, len(names)) != range(len(names), len(names) + 1):
        return frozenset()
    needs = {(name, True) for name in names}.union(*(part.needs for part in parts.values()))
    return frozenset(sorted(needs)[:200])  # a long chain would otherwise take quadratic time


def _verdict(attachment: Attachment, names: Sequence[str], parts: dict[str, _Verdict], switched: bool) -> _Verdict:
    """`switched` says that a trigger can switch it off, which makes it false before any inversion."""
    wanted = _wanted(attachment, len(names))
    if not names or wanted is None:
        return _Verdict()
    values = [parts[name].value for name in names]
    least, most = values.count(True), len(values) - values.count(False)
    plain = attachment.options.keys() <= {"conditions", "conditiontype", "invert"} and not switched
    alone = plain or attachment.kind != "rules"
    met = None
    if most < wanted.start or least >= wanted.stop:
        met = False
    elif alone and least in wanted and most in wanted and "chance" not in attachment.options:
        met = True
    causes = frozenset[str]().union(*(part.causes for part in parts.values())) if met is not None else frozenset()
    needs = _needs(attachment, names, parts)
    if not attachment.is_on("invert"):
        return _Verdict(met, causes, needs)
    denies = alone and len(names) == 1 and needs and "chance" not in attachment.options
    return _Verdict(None if met is None else not met, causes, frozenset([(names[0], False)] if denies else []))


def _finding(attachment: Attachment, reason: str, place: Place, stopped: Sequence[str]) -> Finding:
    outcome = "can never hold" if attachment.kind == "rules" else "can never take effect"
    message = f"{attachment.name} {'is inverted, and so always holds' if attachment.is_on('invert') else outcome}"
    message += f": {reason}."
    if stopped:
        message += f" So {listing(stopped, most=5)} can never fire."
    advice = "Correct the number or the list."
    return Finding("dead-rule", message, place, (attachment.name, *stopped), (attachment.holder,), advice)
