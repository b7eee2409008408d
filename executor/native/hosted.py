"""Play in which a host, such as a web page, gives the set-up and the dice, and is told the game's words.

Beside `library.py`, and `secrets.py` if the game has any, the module has:

`begin()` lays out the state for the set-up at CELLS. `breaks(rule)` says whether that set-up breaks a requirement.
`tell(move)` says the move's `told`, and `tell_result(move)` its `results`. Both start in the situation before the move.
`tell_figure(number)` says the value of one of the `figures`. All three give 0 if they have nothing to say.

It imports:

`given(variable)`, which may overwrite the start of the state's variable of that number;
`throw(weights)`, which puts the next roll at FACES. `weights` is their address, or 0 if the faces are alike;
`moved()`, which puts the situation after the move at CELLS, and sets BACK to reach the one before it;
`say(saying, top, bottom)`, with a number in `sayings`, or one of the signs below.
"""

from collections.abc import Callable, Sequence
from functools import partial

from ...model import expressions as e, statements as st
from ...model.rules import Action, Rule, State
from ...model.traversal import free_locals
from ...model.wording import Phrase
from ..compiler.calls import Held, Names
from ..compiler.statements import within
from ..compiler.values import Unsupported, Val
from .game import Play, Rolling, words_of
from .secrets import SecretPlay

EXPORTS = ("begin", "breaks", "tell", "tell_result", "tell_figure")
NEW_PHRASE, LIST, END_OF_LIST = -1, -2, -3


class HostedPlay(Play):
    figures: Sequence[e.Expr] = ()

    def write(self) -> dict[str, int]:
        self.sayings: list[str | e.Type] = []  # fixed words, or the type of a value
        at, rulebook = super().write(), self.rulebook
        self.function("begin", [], lambda: [*map(self.lay_out, rulebook.state.values())])
        rules = [self._named([], partial(self._breaking, rule)) for rule in rulebook.requirements]
        self._numbered("breaks", rules)
        self._numbered("tell_figure", [self._optional([], partial(self._figure, each)) for each in self.figures])
        for name, is_result in {"tell": False, "tell_result": True}.items():
            tellers = [self._teller(action, is_result, at["FACES"]) for action in rulebook.actions.values()]
            self.function(name, ["move"], partial(self._choosing, tellers))
        return at

    def lay_out(self, state: State) -> None:
        super().lay_out(state)
        self.line(f"given({list(self.rulebook.state).index(state.variable.name)})")

    def one_face(self, each: Rolling) -> None:
        self.line(*[each.total, "if hazard: return 0"] * bool(each.weights), f"throw({each.weights})")

    def _named(self, parameters: Sequence[str], body: Callable[[], object]) -> str:
        self.function(name := self.name("f"), parameters, body)
        return name

    def _optional(self, parameters: Sequence[str], body: Callable[[], object]) -> str:
        """Words decide nothing, so the game is played without any that native code cannot hold."""
        try:
            return self._named(parameters, body)
        except Unsupported:
            self.loose = self.fractional = frozenset()
            return ""

    def _numbered(self, name: str, functions: Sequence[str]) -> None:
        tests = (f"if number == {at}: return {each}()" for at, each in enumerate(functions) if each)
        self.function(name, ["number"], partial(self.line, *tests))

    def _figure(self, figure: e.Expr) -> None:
        self.looking_back(partial(self._saying, Phrase((figure,)), {}))

    def _choosing(self, functions: Sequence[str]) -> None:
        self.line(*(f"if i32(move) == {at}: return {name}(move)" for at, name in enumerate(functions) if name))

    def _breaking(self, rule: Rule) -> None:
        assert rule.require is not None
        broken = e.all_of(rule.when, e.Not(rule.require))
        with self.picking(rule.bindings, broken) as (_, holds), self.block(f"if {holds().text}"):
            self.line("return 1")

    def _teller(self, action: Action, is_result: bool, faces: int) -> str:
        """Empty if the action has no such words."""
        if not (wording := action.wording) or not (phrases := wording.results if is_result else wording.told):
            return ""

        def body() -> None:
            names: dict[str, Held] = {}
            for at, (name, domain) in enumerate(action.pick.items()):
                names[name] = self.hold(self._in_a_cell(f"i32(move + {8 + 4 * at})", domain))
            names |= {name: self.in_full(members, dict(names)) for name, members in wording.groups.items()}
            if is_result:
                for at, roll in enumerate(action.rolls):
                    names[roll.name] = self.rolled(roll, faces + 8 * words_of(action.rolls[:at]))
                read = {name for each in wording.expressions for name in free_locals(each)}
                self._leaving(wording.do, names, read)
                self.loose = self.fractional = frozenset()
                self.facts.forget()
                self.line("moved()")
            for phrase in phrases:
                self.line(f"if {self._apart(partial(self._saying, phrase, names))}: return 1", "hazard = 0")

        return self._optional(["move"], body)

    def _leaving(self, block: st.Block, names: dict[str, Held], read: set[str]) -> None:
        """Runs a block, and keeps its locals. One that holds a collection is the name of a loop of one round."""
        for at, statement in enumerate(block):
            later, loops = self.live(block[at + 1 :], read), (n for n in within((statement,)) if isinstance(n, st.For))
            match statement:
                case st.For(name, e.Listed([value]), body) if any(each.name in read for each in loops):
                    names[name] = self.in_full(value, names)
                    self._leaving(body, names, later)
                case _:
                    self._run((statement,), names, {}, later)

    def _saying(self, phrase: Phrase, names: Names) -> None:
        self.line(f"if not {self.test(phrase.when, names).text}: return 0", f"say({NEW_PHRASE}, 0, 0)")
        for part in phrase.parts:
            self.sayings.append(part if isinstance(part, str) else part.type)
            saying = len(self.sayings) - 1
            if isinstance(part, str):
                self.line(f"say({saying}, 0, 0)")
            elif part.type.many:
                self.line(f"say({LIST}, 0, 0)")
                self.each(part, names, partial(self._say, saying))
                self.line(f"say({END_OF_LIST}, 0, 0)")
            else:
                self._say(saying, self.value(part, names))
        self.line("return 1")

    def _say(self, saying: int, value: Held) -> None:
        if not isinstance(value, Val):
            raise Unsupported("a phrase lists lists")
        self.line(f"say({saying}, {value.text}, {value.bottom.text if value.bottom else 1})")


class HostedSecretPlay(HostedPlay, SecretPlay):
    pass
