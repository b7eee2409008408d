"""Whether a file is a rulebook, which most can be told to be without the readers of data."""

import re
from pathlib import Path

from .common.files import YAML_SUFFIXES, read_bytes

_OPENING = re.compile(rb"^(format: *1\s|extends:)", re.MULTILINE)


def is_rulebook(path: Path) -> bool:
    """A YAML file may also be data, such as a list of cards."""
    if path.suffix.lower() not in YAML_SUFFIXES:
        return False
    if path.stem == "rulebook" or _OPENING.search(data := read_bytes(path)):
        return True
    from .yaml_kinds import is_data

    return not is_data(data, path)
