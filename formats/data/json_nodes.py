"""JSON as nodes. The standard parser judges the text, but keeps no positions, so its tokens are then gone through."""

import json
import re

from ...model.source import mistake
from .nodes import MOST_NESTING, MOST_NODES, Entry, Node, Source

_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[][{}]|[^][{}\s,:"]+')
_NEXT = re.compile(r"\S")


def json_documents(source: Source) -> list[Node]:
    """Several values may follow one another, as they do in JSON Lines."""
    _validate(source)
    open_: list[tuple[Node, list[Node]]] = []
    inner: list[Node] = []
    for count, found in enumerate(_TOKEN.finditer(source.text)):
        token = found[0]
        if count > MOST_NODES:
            raise source.too_large()
        if token in "]}":
            (start, outer), entries = open_.pop(), dict[str, Entry]()
            for key, value in zip(inner[::2], inner[1::2], strict=True) if token == "}" else ():
                source.put(entries, key, value)
            outer.append(Node(entries if token == "}" else inner, start.line, start.column))
            inner = outer
        elif token in "[{":
            open_.append((Node("", *source.at(found.start())), inner))
            inner = []
            if len(open_) > MOST_NESTING:
                raise source.too_deep(*source.at(found.start()))
        elif token[0] == '"':
            text = json.loads(token, strict=False).encode(errors="replace").decode() if "\\" in token else token[1:-1]
            inner.append(Node(text, *source.at(found.start() + 1)))
        else:
            inner.append(Node("" if token == "null" else token, *source.at(found.start())))
    return inner


def _validate(source: Source) -> None:
    decoder = json.JSONDecoder(strict=False, parse_int=str, parse_float=str, object_pairs_hook=len)
    text, end = source.text, 0
    try:
        while found := _NEXT.search(text, end):
            end = decoder.raw_decode(text, found.start())[1]
            if found[0] not in "[{":
                raise json.JSONDecodeError("Expecting a list or an object", text, found.start())
    except json.JSONDecodeError as error:
        mend = "JSON allows no comments, no single quotes, and no comma before a closing bracket."
        raise mistake(f"This is not valid JSON: {error.msg}.", source.place(error.lineno, error.colno), mend) from None
    except RecursionError:
        raise source.too_deep() from None
