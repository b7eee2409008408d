"""Yes and no, as people write them in a cell."""

TRUTH_WORDS = {"true": True, "yes": True, "y": True, "1": True, "false": False, "no": False, "n": False, "0": False}
TICKS = ("x", "✓", "✔", "☑")
_TRANSLATED = {"wahr": True, "falsch": False, "vrai": True, "faux": False}  # as a spreadsheet saves its own truths
_TRUTHS = TRUTH_WORDS | _TRANSLATED | dict.fromkeys(TICKS, True) | {"☐": False}


def truth_in(text: str) -> bool | None:
    """For a cell that is known to say yes or no. Anywhere else an `x` may mean something else."""
    return _TRUTHS.get(text.casefold())
