"""`best` on games that have no special form: a hex wargame's last turn, and Kalah. Times start before reading."""

import sys
import time
from pathlib import Path

from measuring import print_heading, print_row

import ruleproof
from ruleproof.model.limits import SO_FAR, tune_interpreter

ROOT = Path(__file__).parent.parent
TURN = ROOT / "benchmarks/games/last-turn"
KALAH = ROOT / "tests/games/kalah.yaml"


def turn(name):
    return ruleproof.load_position(TURN / "positions" / f"{name}.csv", ruleproof.load(TURN, allow=[ROOT]))


CASES = {
    "three": ("Three tanks", lambda: turn("three"), {}, 60),
    "eight": ("Eight units", lambda: turn("eight"), {}, 20),
    "kalah": ("Kalah, 24 seeds", lambda: ruleproof.load(KALAH), {"player": "South"}, 60),
}


def shown(answer):
    if answer is None:
        return ""
    return f"{answer.value}, proved" if answer.verdict == "proved" else f"{answer.value} to {answer.bound}"


def main():
    tune_interpreter()
    columns = "game", "highest", "certain", "mean", "chance", "first plan", "last gain", "in all"
    print_heading("A last turn", *columns)
    for title, start, flags, timeout in (CASES[name] for name in sys.argv[1:] or CASES):
        started, news = time.perf_counter(), {}
        SO_FAR.set(lambda told, news=news: news.setdefault(told, time.perf_counter()))
        result = ruleproof.best(start(), timeout=timeout, **flags)
        planned = min(at for told, at in news.items() if "certain" in told)
        times = (f"{at - started:.1f} s" for at in (planned, max(news.values()), time.perf_counter()))
        print_row(title, *map(shown, (result.highest, result.certain, result.mean, result.target)), *times)


if __name__ == "__main__":
    main()
