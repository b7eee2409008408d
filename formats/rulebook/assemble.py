"""A merged draft into a checked rulebook, with its scenes, claims and known findings."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...model.claims import Claim
from ...model.contents import merged
from ...model.expressions import Expr
from ...model.limits import make_room_to_recurse
from ...model.rulebook import Rulebook
from ...model.source import Place, did_you_mean, mistake, no_such
from ..common.fields import Mistakes, text
from ..common.files import Leave
from ..common.tree import Pairs, Text, Tree, from_plain, loose_text, size
from .build import Builder
from .draft import Draft
from .growth import check_growth
from .scope import single
from .sections.claims import read_claim, read_known

MOST_IN_SCENES = 2_000_000  # items, since each scene is checked in full


@dataclass
class _Source:
    """See model.rulebook.Source."""

    draft: Draft
    builder: Builder
    folder: Path
    scenes: dict[str, "_Source"] = field(default_factory=dict)
    rulebook: Rulebook = field(init=False)

    @property
    def written(self) -> Mapping[str, object]:
        return self.draft.plain()

    def expression(self, text: str, label: str, *, many: bool = False) -> Expr:
        read = self.builder.checker.read(loose_text(text, label, self.folder), {})
        return read if many else single(read)

    def claim(self, id: str, fields: Mapping[str, object]) -> Claim:
        keys = [(loose_text(key, f"--{key}", self.folder), value) for key, value in fields.items()]
        tree = Pairs(tuple((key, from_plain(value, key.place.file, self.folder)) for key, value in keys), Place(""))
        return self.read_claim(replace(loose_text(id, "", self.folder), place=Place("")), tree)

    def read_claim(self, key: Text, tree: Tree) -> Claim:
        scene = tree.get("in") if isinstance(tree, Pairs) else None
        source = self
        if scene is not None and (name := text(scene, "`in`").value) != self.rulebook.scene:
            if name not in self.scenes:
                raise no_such("scene", name, self.scenes, scene.place)
            source = self.scenes[name]
        return read_claim(key, tree, source.builder.checker, source.rulebook)

    def amended(self, overlay: Mapping[str, object]) -> Rulebook:
        mistakes = Mistakes()
        draft = self.draft.merged(from_plain(overlay, "the overlay", self.folder), mistakes)
        return assemble(draft, self.rulebook.file, self.folder, self.builder.names.leave, mistakes)

    def with_parameters(self, values: Mapping[str, object]) -> Rulebook:
        draft = self.draft.with_parameters(values)
        return assemble(draft, self.rulebook.file, self.folder, self.builder.names.leave, Mistakes())


def _check_scenes(draft: Draft, cells: int, file: str) -> None:
    if scenes := len(draft.sections["scenes"]):
        shared = (name for name in draft.sections if name not in ("scenes", "claims", "known"))
        items = sum(size(tree) for name in shared for _, _, tree in draft.entries(name))
        if scenes * (1000 + cells // 10 + items + sum(map(size, draft.singles.values()))) > MOST_IN_SCENES:
            message = f"With its scenes written out, the rulebook passes the limit of {MOST_IN_SCENES:,} items."
            raise mistake(message, Place(file), "Give some scenes a file of their own.")


def _excuse(scene: _Source, top: _Source) -> None:
    """A scene is a part of the game on purpose: what it inherits may speak of members and names that it leaves out."""
    left_out = {path.partition(".")[2] for path in scene.draft.removed - top.draft.removed}
    scene.builder.names.remarks[:] = [
        each
        for each in scene.builder.names.remarks
        if each.code != "never-equal" and not (each.code == "lost-words" and each.place.quote in left_out)
    ]


def assemble(draft: Draft, file: str, folder: Path, leave: Leave, mistakes: Mistakes) -> Rulebook:
    make_room_to_recurse()

    def build(draft: Draft, scene: str | None) -> _Source:
        source = _Source(draft, Builder(draft, leave, mistakes), folder)
        source.rulebook = source.builder.build(file, source, scene)
        return source

    top = build(draft, None)
    _check_scenes(draft, top.builder.names.cells, file)
    for name in draft.sections["scenes"]:
        with mistakes.noted():
            top.scenes[name] = build(draft.scene(name, mistakes), name)
            _excuse(top.scenes[name], top)
    sources = (top, *top.scenes.values())
    parameters = [name for source in sources for name in source.draft.sections["parameters"]]
    for name in (name for name in draft.settings if name not in parameters):
        mend = did_you_mean(name, parameters) or "Declare it under `parameters`."
        mistakes.add(f"There is no parameter called {name}.", Place(file), mend)
    claims: dict[str, Claim] = {}
    known = []
    for source in sources:
        for id, key, tree in source.draft.entries("claims"):
            with mistakes.noted():
                if id in claims:
                    raise mistake(f"There is already a claim called {id}.", key.place, "Give each claim its own id.")
                claims[id] = source.read_claim(key, tree)
        for _, key, tree in source.draft.entries("known"):
            with mistakes.noted():
                known.append(read_known(key, tree, [each.builder.names for each in sources]))
    checked: set[Tree] = set()
    for source in sources:
        source.builder.check_the_uncalled(checked)
    mistakes.raise_any()
    for source in sources:
        check_growth(source.rulebook, [claim for claim in claims.values() if claim.scene == source.rulebook.scene])
    for source in (*top.scenes.values(), top):
        source.rulebook = replace(
            source.rulebook,
            claims={id: claim for id, claim in claims.items() if source is top or claim.scene == source.rulebook.scene},
            known=tuple(known),
            remarks=tuple(source.builder.names.remarks),
            passages=tuple(source.builder.names.passages),
            read=merged(source.builder.names.read),
            scenes={name: scene.rulebook for name, scene in source.scenes.items()},
        )
    return top.rulebook
