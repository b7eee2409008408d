"""What is typed during play: a move, such as `attack Mill a=6`, or a part of the set-up, such as `wind=3`."""

import re
import shlex
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace

from ...model.position import Position
from ...model.rulebook import Rulebook
from ...model.rules import Action, Roll
from ...model.source import NOWHERE, RulebookError, did_you_mean, mistake
from ...model.values import Bundle, Cell, Domain, Value, listing
from ...model.witness import Move, Rolled
from .position_words import Word
from .values import as_bundle, as_hand

_FILLER = re.compile(r"^[\s(,]+|[\s),]+$")


def typed_move(
    text: str, rulebook: Rulebook, numbered: Mapping[str, Move], told: Mapping[str, Move] | None = None
) -> Move:
    """An action's id, or a key of `numbered` or `told`, and then any picks and rolls, by name or in order."""
    for words in sorted(told or (), key=len, reverse=True):
        rest = text[len(words) :]
        if told and not words.isdecimal() and text.casefold().startswith(words.casefold()) and not rest[:1].strip(" ,"):
            with suppress(RulebookError):  # it may be an id with its picks, which starts alike
                return _completed(told[words], rulebook.actions[told[words].action], rest)
    starts = {**{id: Move(id) for id in rulebook.actions}, **numbered}
    # The longest comes first, since an id may hold spaces.
    for start in sorted(starts, key=lambda start: (-len(start), not text.startswith(start))):
        if found := re.fullmatch(rf"{re.escape(start)}([\s(,].*)?", text, re.IGNORECASE):
            return _completed(starts[start], rulebook.actions[starts[start].action], found[1] or "")
    word = text.split()[0]
    if word.isdigit():
        raise mistake(f"There is no move {word}.", mend="`moves` lists them.")
    raise mistake(f"There is no action called {word}.", mend=did_you_mean(word, rulebook.actions) or "Try `help`.")


def _completed(move: Move, action: Action, text: str) -> Move:
    rolls = action.written_rolls
    unnamed, *named = re.split(r"(\w+)\s*=", re.sub(r",\s*rolling\s", " ", text))
    written = dict(zip(named[::2], named[1::2], strict=True))
    if 2 * len(written) < len(named):
        raise mistake("A name is given twice.")
    known = [name for name in (*action.pick, *rolls) if name not in move.pick]
    for name in written:
        if name not in known:
            raise mistake(f"This move has nothing called {name} to fill in.", mend=did_you_mean(name, known))
    open_names = [name for name in known if name not in written]
    whole = Word(_bare(unnamed), NOWHERE)
    first = action.pick.get(open_names[0]) if open_names else None
    is_one_pick = first and (whole.among(first) is not None or (whole.text and isinstance(first.values[0], Bundle)))
    words = [whole.text] if is_one_pick else _words(unnamed)
    if open_names and (last := rolls.get(open_names[-1])) and last.draw is not None and words[len(open_names) :]:
        words[len(open_names) - 1 :] = [", ".join(words[len(open_names) - 1 :])]  # a pool or a draw takes the rest
    if len(words) > len(open_names):
        raise mistake(f"That is too much for {action.id}, which takes {listing(known) or 'nothing more'}.")
    written |= zip(open_names, words, strict=False)
    pick = dict(move.pick)
    for name in action.pick.keys() & written.keys():
        pick[name] = _picked(_bare(written[name]), action.pick[name], name)
    rolled = {name: _rolled(written[name], roll) for name, roll in rolls.items() if name in written}
    return Move(action.id, {name: pick[name] for name in action.pick if name in pick}, rolled)


def _bare(text: str) -> str:
    return _FILLER.sub("", text).strip("\"'")


def _words(text: str) -> list[str]:
    text = _FILLER.sub("", text)
    if "," in text:
        return [_bare(word) for word in text.split(",")]
    try:
        return shlex.split(text)
    except ValueError:  # an apostrophe in a name
        return text.split()


def _picked(text: str, domain: Domain, name: str) -> Value:
    if not isinstance(first := domain.values[0], Bundle):
        return Word(text, NOWHERE).value(domain, f"a value of {name}")
    inside = text.strip("[] ")
    words = [inside] if Word(inside, NOWHERE).among(first.of) is not None else _words(inside)
    values = [Word(word, NOWHERE).value(first.of, f"a part of {name}") for word in words]
    return as_bundle(values, domain, first.of, name, NOWHERE)


def _rolled(text: str, roll: Roll) -> Rolled:
    what = f"a value of {roll.name}"
    if roll.draw is None:
        return Word(_bare(text), NOWHERE).value(roll.domain, what)
    inside = _FILLER.sub("", text).strip("[]")
    drawn = [
        Word(word, NOWHERE).value(roll.domain, what)
        for word in (_words(inside) if roll.draw > 1 or not inside else [inside])
    ]
    return as_hand(drawn, roll, NOWHERE, f"Write {roll.name}=[first, second, ...].")


def pinned(position: Position, entries: Iterable[str]) -> Position:
    return replace(position, values={**position.values, **typed_setup(entries, position.rulebook)})


def typed_setup(entries: Iterable[str], rulebook: Rulebook) -> dict[Cell, Value]:
    """Each entry is `name=value` or `name[key]=value`. A name without its keys stands for all of its cells."""
    variables = rulebook.setup_variables
    cells: dict[Cell, Value] = {}
    for entry in entries:
        left, equals, right = entry.partition("=")
        if not equals:
            raise mistake(f"{entry} gives no value.", mend="Write NAME=VALUE or NAME[KEY]=VALUE.")
        name, *keys = Word(left.strip(), NOWHERE).split()
        if (variable := variables.get(name.text)) is None:
            mend = "State can be set with --position." if name.text in rulebook.state else ""
            raise mistake(
                f"{name.text} is not a choice or a die.",
                mend=mend or did_you_mean(name.text, [*variables, *rulebook.parameters]),
            )
        if keys and len(keys) != len(variable.keys):
            raise mistake(f"{name.text} takes {listing(variable.keys) or 'nothing'} in its brackets.")
        key = tuple(word.value(each, f"a key of {name.text}") for word, each in zip(keys, variable.keys, strict=False))
        value = Word(_bare(right), NOWHERE).value(variable.domain, f"a value of {name.text}")
        cells |= dict.fromkeys([(name.text, key)] if keys else variable.cells(), value)
    return cells
