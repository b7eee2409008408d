"""Loading: from a file, a folder or a shipped variant's name to a checked rulebook with its scenes and claims."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path

from ..model.rulebook import Rulebook
from ..model.source import Place, mistake
from .common.fields import Mistakes, one_or_more, pairs
from .common.files import YAML_SUFFIXES, Leave, find_rulebook, label
from .common.tree import Tree
from .common.yaml_reader import parse_yaml, read_yaml
from .rulebook.assemble import assemble
from .rulebook.draft import Draft

MOST_FILES = 100
Layers = dict[Path | None, Tree]


def load(
    target: str | PathLike[str],
    *,
    allow: Iterable[str | PathLike[str]] = (),
    die: str | None = None,
    parameters: Mapping[str, object] | None = None,
) -> Rulebook:
    """Reads a rulebook, a shipped variant, or a bare board or table file. Raises RulebookError.

    `allow` names folders besides its own that the rulebook may read. `die` is the die of a bare roll table.
    `parameters` gives some of the rulebook's parameters other values.
    """
    path = find_rulebook(str(target), Path())
    if path.suffix.lower() not in YAML_SUFFIXES:
        from .bare import load_bare

        if parameters:
            raise mistake("A bare data file has no parameters to set.", Place(label(path)))
        return load_bare(path, die)
    if die is not None:
        raise mistake("--die is for a bare table file.", Place(label(path)), "In a rulebook, write name[d10].")
    mistakes = Mistakes()
    leave = Leave.of([path.parent, *map(Path, allow)])
    return _load(read_yaml(path, mistakes), [path], path, leave, mistakes, parameters or {})


def load_text(
    text: str, *, folder: str | PathLike[str] = ".", parameters: Mapping[str, object] | None = None
) -> Rulebook:
    """Reads a rulebook that is in no file, as if it were in `folder`."""
    mistakes, folder = Mistakes(), Path(folder)
    tree = parse_yaml(text, "rulebook.yaml", folder, mistakes)
    return _load(tree, [], folder / "rulebook.yaml", Leave.of([folder]), mistakes, parameters or {})


def _load(
    tree: Tree, chain: list[Path], path: Path, leave: Leave, mistakes: Mistakes, parameters: Mapping[str, object]
) -> Rulebook:
    """`chain` holds the file that the tree is from. Text is from none, and only goes by the name of `path`."""
    layers: Layers = {}
    with mistakes.noted():
        _gather(tree, chain, leave, layers, mistakes)
    if tree not in layers.values():  # without its base, nothing in a file can be checked
        mistakes.raise_any()
    draft = Draft()
    for layer in layers.values():
        draft.sections["known"].clear()
        draft = draft.merged(layer, mistakes)
    return assemble(draft.with_parameters(parameters), label(path), path.parent, leave, mistakes)


def _gather(tree: Tree, chain: list[Path], leave: Leave, layers: Layers, mistakes: Mistakes) -> None:
    """Bases come first, and each only once, so that two overlays of one base do not undo each other."""
    bases = pairs(tree, "A rulebook").get("extends")
    own = chain[-1].resolve() if chain else None
    for name in one_or_more(bases, "`extends`") if bases else ():
        leave.check(name.document.folder / name.value, name)  # or the search would tell what lies out there
        base = leave.check(find_rulebook(name.value, name.document.folder, name.place, other_than=own), name)
        if base.resolve() in [each.resolve() for each in chain]:
            circle = " -> ".join(map(label, [*chain, base]))
            raise mistake(f"These files extend one another in a circle: {circle}.", name.place)
        if len(layers) + len(chain) >= MOST_FILES:
            raise mistake(f"A rulebook can be made of at most {MOST_FILES} files.", name.place)
        if base.resolve() not in layers:
            _gather(read_yaml(base, mistakes), [*chain, base], leave, layers, mistakes)
    layers[own] = tree
