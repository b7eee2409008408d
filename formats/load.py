"""Loading: from a file, a folder or a shipped variant's name to a checked rulebook with its scenes and claims."""

import os
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path

from ..model.rulebook import Rulebook
from ..model.source import Place, RulebookError, mistake
from ..model.values import as_texts
from .common.fields import Mistakes, one_or_more, pairs
from .common.files import File, Leave, find_rulebook, label
from .common.tree import Tree
from .common.yaml_reader import parse_yaml, read_yaml
from .rulebook.assemble import assemble
from .rulebook.draft import Draft
from .rulebook_files import is_rulebook

MOST_FILES = 100
Layers = dict[Path | None, Tree]


def load(
    target: File | Sequence[File],
    *,
    allow: Iterable[File] = (),
    die: str | None = None,
    parameters: Mapping[str, object] | None = None,
    kinds: Sequence[str] = (),
    key: Sequence[str] = (),
    copies: str | None = None,
    costs: Sequence[str] = (),
    gains: Sequence[str] = (),
    within: Sequence[str] = (),
) -> Rulebook:
    """Reads a rulebook, a shipped variant, or bare data: a file, several, or a folder of them. Raises RulebookError.

    `allow` names folders besides its own that the rulebook may read. `parameters` gives some of its parameters other
    values. The rest are for bare data, and are the flags --die, --as, --key, --copies, --cost, --gain and --within.
    """
    targets = [target] if isinstance(target, str | PathLike) else list(target)
    if not targets:
        raise mistake("There is nothing to read.", mend="Name a rulebook, or some data files.")
    paths = [find_target(str(each)) for each in targets]
    path = paths[0]
    if len(paths) > 1 or path.is_dir() or not is_rulebook(path):
        from .bare.folders import load_bare
        from .lists.wishes import Wishes

        if parameters:
            raise mistake("A bare data file has no parameters to set.", Place(label(path)))
        return load_bare(
            paths,
            Wishes(as_texts(kinds), die, as_texts(key), copies, as_texts(costs), as_texts(gains), as_texts(within)),
        )
    if die is not None:
        raise mistake("--die is for a bare table file.", Place(label(path)), "In a rulebook, write name[d10].")
    flags = {"as": kinds, "key": key, "copies": copies, "cost": costs, "gain": gains, "within": within}
    for flag in filter(flags.get, flags):
        raise mistake(f"--{flag} is for bare data files, and this is a rulebook.", Place(label(path)))
    mistakes = Mistakes()
    leave = Leave.of([path.parent, *map(Path, allow)])
    return _load(read_yaml(path, mistakes), [path], path, leave, mistakes, parameters or {})


def find_target(name: str) -> Path:
    """As a rulebook is found, or else a folder that has none."""
    try:
        return find_rulebook(name, Path())
    except RulebookError:
        if os.path.isdir(name):
            return Path(name)
        raise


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
