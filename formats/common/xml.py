"""XML as a stream of elements with their lines. No DTD is loaded and no entity is expanded."""

from collections.abc import Callable
from xml.parsers import expat

from ...model.source import Place, mistake

Opened = Callable[[str, dict[str, str], int], None]  # the tag, its attributes and its line
MOST_DEPTH = 200


def scan(
    xml: str | bytes,
    file: str,
    opened: Opened,
    closed: Callable[[str], None],
    text: Callable[[str], None] | None = None,
) -> None:
    # expat itself reads no outside file unless it is given a handler that does so.
    parser = expat.ParserCreate()
    depth = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        if depth > MOST_DEPTH:
            message = f"The XML is nested more than {MOST_DEPTH} deep, which is the limit."
            raise mistake(message, Place(file, parser.CurrentLineNumber))
        opened(tag, attributes, parser.CurrentLineNumber)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        closed(tag)

    def refuse_entity(name: str, *_: object) -> None:
        place = Place(file, parser.CurrentLineNumber)
        raise mistake(f"The XML declares the entity {name}, and none is allowed.", place, "Write its text in place.")

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = text
    parser.EntityDeclHandler = refuse_entity
    try:
        parser.Parse(xml, True)
    except expat.ExpatError as error:
        place = Place(file, error.lineno, error.offset + 1)
        raise mistake(f"The XML is broken here: {expat.ErrorString(error.code)}.", place) from None
    except (LookupError, ValueError):
        raise mistake("The XML is in an encoding that cannot be read.", Place(file, 1), "Save it as UTF-8.") from None
