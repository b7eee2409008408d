"""Quick answers from the shipped variants, and changed copies of them."""

import shutil
from pathlib import Path

from ruleproof.model.limits import Budget
from ruleproof.queries.claims.answer import answer_all
from ruleproof.queries.claims.session import Session

VARIANTS = Path(__file__).parents[2] / "variants"


def answers(rulebook, ids):
    """Under the chosen readings only, and with no second opinion."""
    session, claims = Session(careful=False), [rulebook.claims[id] for id in ids]
    return answer_all([(rulebook.in_scene(claim.scene), claim) for claim in claims], session, Budget.after(600))


def values(rulebook, ids):
    return {id: result.value for id, result in answers(rulebook, ids).items()}


def changed_copy(variant, folder, file, old, new):
    copy = shutil.copytree(VARIANTS / variant, folder / "changed")
    text = (copy / file).read_text()
    assert text.count(old) == 1
    (copy / file).write_text(text.replace(old, new))
    return copy
