"""What can be said so far. Every value can be had and every bound is proved, so the closest two of each are kept."""

from dataclasses import replace
from math import inf

from ...model.limits import OUT_OF_TIME, SO_FAR
from ...model.values import Number, show
from .question import Question
from .results import Answer

_TOLD = {"highest": "highest", "certain": "certain", "mean": "mean", "target": "chance"}


class Standing:
    """`answers` has the names of `BestResult.answers`."""

    def __init__(self, question: Question) -> None:
        self._question = question
        self.is_doubtful = False  # the question may lack a value where no search has been, so bounds prove nothing
        names = ["highest", "mean", *["target"] * bool(question.goal), "certain"]
        self.answers = dict.fromkeys(names, Answer("unknown", reason=OUT_OF_TIME))
        self._firm: set[tuple[str, Number | None]] = set()  # the bounds that prove a plan which meets them

    def is_open(self, name: str) -> bool:
        return name in self.answers and self.answers[name].verdict in ("unknown", "bounded")

    def is_wanted(self, name: str) -> bool:
        return self.is_open(name) and self._question.only in (None, name)

    def offer(self, name: str, new: Answer, *, may_stall: bool = False) -> None:
        """With `may_stall`, the bound may rest on a side's keeping play going, in which case there is no value."""
        if not may_stall:
            self._firm.add((name, new.bound))
        self._keep(name, new)
        highest, mean = self.answers["highest"], self.answers["mean"]
        if highest.bound is not None and highest.verdict != "undefined":
            self._limit("mean", max(highest.bound, 0), highest)  # play that halts counts 0
            self._limit("certain", highest.bound, highest)
            if name == "highest" and highest.lines and self.is_open("target"):
                needed = self._question.needed(highest.lines[0].line.setup)
                self._limit("target", int(needed is None or needed <= highest.bound), highest)
        if mean.bound is not None and mean.verdict != "undefined":
            self._limit("certain", mean.bound, mean)
        if listener := SO_FAR.get():
            listener("; ".join(_told(name, each) for name, each in self.answers.items() if each.value is not None))

    def _limit(self, name: str, bound: Number, source: Answer) -> None:
        self._firm.add((name, bound))
        self._keep(name, Answer("unknown", bound=bound, method=source.method))

    def _keep(self, name: str, new: Answer) -> None:
        old = self.answers[name]
        if old.verdict == "undefined" or (old.verdict == "proved" and new.verdict in ("unknown", "bounded")):
            return
        if new.verdict in ("proved", "undefined"):
            self.answers[name] = new
            return
        best = max(new, old, key=_merit)
        bound = min((each.bound for each in (old, new) if each.bound is not None), default=None)
        if best.verdict == "bounded":
            is_met = best.value == bound and (name, bound) in self._firm and not self.is_doubtful
            self.answers[name] = replace(best, bound=bound, verdict="proved" if is_met else "bounded")
        else:
            self.answers[name] = replace(best, bound=bound, reason=new.reason or old.reason)


def _merit(answer: Answer) -> tuple[Number | float, ...]:
    """Of two with one value, the one that shows more of how to get it."""
    shown = answer.verdict == "bounded", len(answer.lines), bool(answer.guide or answer.policy.decisions)
    return -inf if answer.value is None else answer.value, *shown, answer.lines[0].chance if answer.lines else 0


def _told(name: str, answer: Answer) -> str:
    ends = dict.fromkeys(each for each in (answer.value, answer.bound) if each is not None)
    shown = (f"{float(n):.1%}" if name == "target" else show(n) if n == int(n) else f"{float(n):.2f}" for n in ends)
    return f"{_TOLD[name]} {' to '.join(shown)}{' or more' * (answer.bound is None)}"
