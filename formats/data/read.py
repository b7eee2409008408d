"""The text of a data file as nodes. Its name says which format it is in."""

from functools import lru_cache
from pathlib import PurePath

from ...model.source import Place, mistake
from .nodes import Node, Source


@lru_cache(maxsize=2)
def read_nodes(text: str, file: str, suffix: str = "") -> tuple[Node, Source]:
    """Several documents in one file are a list. `suffix` stands for that of the file."""
    source, suffix = Source(file, text), suffix or PurePath(file).suffix.lower()
    if suffix in (".yaml", ".yml"):
        from .yaml_nodes import yaml_documents as documents
    elif suffix == ".toml":
        from .toml_nodes import toml_documents as documents
    else:
        from .json_nodes import json_documents as documents
    nodes = documents(source)
    if not any(node.value for node in nodes):
        raise mistake("This file is empty.", Place(file))
    return nodes[0] if len(nodes) == 1 else Node(nodes, 1, 1), source
