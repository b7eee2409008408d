"""One merged draft into one typed rulebook, section by section."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from ...model.rulebook import Rulebook, Source
from ...model.variables import Role, Variable
from ..common.fields import Mistakes, words
from ..common.files import Leave
from ..common.tree import Pairs, Text, Tree
from .components.boards import read_board
from .components.grids import is_grid
from .components.sets import read_set
from .components.tables import read_table
from .dependencies import check_dependencies
from .draft import Draft
from .language.bindings import member_lists
from .language.expressions import Checker
from .language.statements import Blocks
from .names import Heading, Names
from .sections import declarations, entries, piles
from .sections.expansions import read_expansions, spell_out
from .sections.orders import declare_order, with_order
from .sections.secrets import read_hidden, with_sides

T = TypeVar("T")


class Builder:
    """Mistakes go to `mistakes`, and what has one is left out, so that the rest can still be checked."""

    def __init__(self, draft: Draft, leave: Leave, mistakes: Mistakes) -> None:
        self.draft = spell_out(draft, mistakes)
        self.mistakes = mistakes
        self.names = Names(self.draft, leave)
        self.checker = Checker(self.names)
        self.blocks = Blocks(self.checker)

    def _each(self, section: str, read: Callable[[Text, Tree], T], into: dict[str, T] | None = None) -> dict[str, T]:
        found = {} if into is None else into
        for name, key, tree in self.draft.entries(section):
            with self.mistakes.noted():
                found[name] = read(key, tree)
        return found

    def build(self, file: str, source: Source, scene: str | None) -> Rulebook:
        names, mistakes, checker = self.names, self.mistakes, self.checker
        self._each("parameters", partial(declarations.read_parameter, names=names), names.parameters)
        board = self.draft.singles.get("board")
        if board is not None and is_grid(board):  # which declares sets, where any other board uses one
            with mistakes.noted():
                names.board = read_board(board, names)
            names.lacks_grid = names.board is None
        self._each("sets", lambda key, tree: read_set(key.value, key, tree, names), names.sets)
        if board is not None and not is_grid(board):
            with mistakes.noted():
                names.board = read_board(board, names)
        if self.draft.sections["lists"]:
            from .components.lists import read_list

            self._each("lists", partial(read_list, names=names), names.columns)
        readings = self._each("readings", partial(declarations.read_reading, names=names))
        choices = self._each("choices", partial(declarations.read_setup, role=Role.CHOICE, names=names))
        dice = self._each("dice", partial(declarations.read_setup, role=Role.DICE, names=names))
        every = self._each("state", self._declare_state)
        declared = {name: each for name, each in every.items() if not isinstance(each, piles.Declared)}
        self._each("outcomes", partial(declarations.declare_outcome, names=names), names.outcomes)
        self._declare_listed_members()
        self._each("tables", partial(read_table, names=names), names.tables)
        names.variables |= choices | dice | {name: reading.variable for name, reading in readings.items()}
        names.variables |= {name: variable for name, (_, variable, _) in declared.items()}
        piled = {name: each for name, each in every.items() if isinstance(each, piles.Declared)}
        piles.make_room(piled, names, mistakes)
        orders = self._each("orders", partial(declare_order, blocks=self.blocks, mistakes=mistakes))
        if len(orders) < len(self.draft.sections["orders"]):  # what they would have declared is no mistake of its own
            trees = (tree.get("pick") for _, _, tree in self.draft.entries("orders") if isinstance(tree, Pairs))
            names.lost.update(name.value for tree in trees if isinstance(tree, Pairs) for name, _ in tree)

        state, outcomes, title, end = {}, {}, "", None
        for name in every:
            with mistakes.noted():
                if name in piled:
                    state[name] = piles.read_pile(piled[name], checker)
                else:
                    state[name] = declarations.read_state(*declared[name], checker)
        for name, (heading, domain) in names.outcomes.items():
            with mistakes.noted():
                outcomes[name] = declarations.read_outcome(
                    heading, domain, self.draft.sections["outcomes"][name][1], checker
                )
        with mistakes.noted():
            title = words(self.draft.singles, "title")
        with mistakes.noted():
            end = checker.condition(self.draft.singles["end"], {}) if "end" in self.draft.singles else None
        rulebook = Rulebook(
            title or file,
            file,
            source,
            parameters=names.parameters,
            changed_parameters=self.draft.settings,
            sets=names.sets,
            tables=names.tables,
            lists=names.columns,
            board=names.board,
            readings=readings,
            choices=choices,
            dice=dice,
            state=state,
            outcomes=outcomes,
            rules=self._each("rules", partial(entries.read_rule, checker=checker, mistakes=mistakes)),
            actions=self._each("actions", partial(entries.read_action, blocks=self.blocks, mistakes=mistakes)),
            triggers=self._each("triggers", partial(entries.read_trigger, blocks=self.blocks, mistakes=mistakes)),
            end=end,
            scene=scene,
            hidden=self._each("hidden", partial(read_hidden, checker=checker)),
        )
        if outcomes.keys() != names.outcomes.keys():  # nothing can be followed through an outcome that has a mistake
            stand_ins = {
                name: declarations.read_outcome(*each, Pairs((), each[0].place), checker)
                for name, each in names.outcomes.items()
            }
            rulebook = replace(rulebook, outcomes=stand_ins | outcomes)
        for order in orders.values():
            with mistakes.noted():
                rulebook = with_order(rulebook, order, self.blocks)
        check_dependencies(rulebook, mistakes)
        rulebook = read_expansions(rulebook, self.blocks, mistakes)
        with mistakes.noted():
            return with_sides(rulebook, names, mistakes)
        return rulebook

    def _declare_state(self, key: Text, tree: Tree) -> piles.Declared | tuple[Heading, Variable, Tree]:
        if piles.is_pile(tree):
            return piles.declare_pile(key, tree, self.names)
        return declarations.declare_state(key, tree, self.names)

    def _declare_listed_members(self) -> None:
        """Members may be used above the list that declares them."""
        lists: list[Tree] = []
        for section in ("rules", "actions", "orders", "triggers"):
            lists += [each for _, _, tree in self.draft.entries(section) for each in member_lists(tree, self.names)]
        types = (tree.get("type") for _, _, tree in self.draft.entries("tables") if isinstance(tree, Pairs))
        for tree in (*lists, *filter(None, types)):
            with self.mistakes.noted():
                self.names.domain(tree)

    def check_the_uncalled(self, checked: set[Tree]) -> None:
        """Leaves out the bodies in `checked`, since a scene may remove what an unused, inherited define needs."""
        self.blocks.procedures.check_the_rest(checked, self.mistakes)
        self.checker.paths.check_the_rest(checked, self.mistakes)
        self.checker.defines.check_the_rest(checked, self.mistakes)
