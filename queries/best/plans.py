"""The plans of `best`, which are made from the engines' guides once the search is over."""

from collections.abc import Mapping
from dataclasses import replace

from ...model.limits import Budget
from ..plans.describing import describe
from ..plans.steering import Telling
from .question import Question
from .results import Answer

MOST_DECISIONS = 300
_GRACE = (0.5, 0.2, 0.1)  # seconds for each plan in turn, where the search has taken all the time


def telling_of(question: Question, name: str) -> Telling:
    subject = {"mean": question.score, "target": question.goal}.get(name)
    return Telling(question.told, subject, question.score, question.player, question.position.setup)


def with_plans(question: Question, answers: Mapping[str, Answer], budget: Budget) -> dict[str, Answer]:
    planned = {name: replace(answer, guide=None) for name, answer in answers.items()}
    names = [name for name in ("target", "mean", "certain") if name in answers]
    for name, grace in zip(names, _GRACE, strict=False):
        if guide := answers[name].guide:
            time = budget.with_grace(grace)
            planned[name] = replace(
                planned[name], policy=describe(guide, telling_of(question, name), MOST_DECISIONS, time)
            )
    return planned
