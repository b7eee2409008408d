"""Times the proof of the best last move on seeded positions, beside hand-written CP-SAT and clingo models.

Every run is a process of its own, timed from start to exit. A peer with no proof at its limit counts as the limit.
Then it times whole turns with dice. Exits with status 1 if a highest score is unproved, if two answers disagree,
or if a gap is too wide.
"""

import argparse
import statistics
import sys
import tempfile
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from last_move_peers import PEERS
from last_move_positions import position
from measuring import RULEPROOF, measure, print_heading, print_row

HERE = Path(__file__).resolve().parent
ANSWERS = ("highest", "certain", "mean", "target")
# The widest gaps that pass: of the mean, and of the chance.
GAPS = {"united-states": (0.25, 0.01), "germany": (0.25, 0.01), "france": (0.59, 0.024), "britain": (0.165, 0.051)}


@dataclass(frozen=True)
class Run:
    score: int | None
    proved: bool
    seconds: float
    megabytes: int

    def __str__(self) -> str:
        return f"{self.score}{'' if self.proved else ' unproved'}, {self.seconds:.2f} s, {self.megabytes} MB"

    def contradicts(self, other: "Run") -> bool:
        return self.proved and other.score is not None and (self.score is None or other.score > self.score)


def run_ruleproof(seed: int, armies: int) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        rulebook = Path(folder, "last-move.yaml")
        rulebook.write_text(position(seed).rulebook(armies), encoding="utf-8")
        output, seconds, megabytes = measure(RULEPROOF, "check", rulebook, "--claim", "best", "--json")
    [claim] = output["claims"]
    return Run(claim.get("value"), claim["verdict"] == "answered", seconds, megabytes)


def run_peer(peer: str, seed: int, armies: int, limit: float) -> Run:
    output, seconds, megabytes = measure(sys.executable, HERE / "last_move_peers.py", peer, seed, armies, limit)
    run = Run(output["score"], output["proved"], seconds, megabytes)
    return run if run.proved else replace(run, seconds=limit)


def benchmark(armies: int, options: argparse.Namespace) -> bool:
    """Prints one table, and says whether every position was proved and no answer contradicted."""
    print_heading(f"{armies} armies", "seed", "ruleproof", *PEERS, "times faster than the faster peer")
    runs, speedups, agreed = [], [], True
    for seed in range(options.positions):
        ours = run_ruleproof(seed, armies)
        runs.append(ours)
        if seed >= options.side_by_side:
            print_row(seed, ours, *[""] * (1 + len(PEERS)))
            continue
        peers = [run_peer(peer, seed, armies, options.peer_limit) for peer in PEERS]
        speedups.append(min(peer.seconds for peer in peers) / ours.seconds)
        clash = any(ours.contradicts(peer) or peer.contradicts(ours) for peer in peers)
        agreed &= not clash
        print_row(seed, ours, *peers, "THE ANSWERS DISAGREE" if clash else f"{speedups[-1]:.1f}")
    print_summary(runs, speedups)
    return agreed and all(run.proved for run in runs)


def print_summary(runs: list[Run], speedups: list[float]) -> None:
    seconds = [run.seconds for run in runs]
    print(
        f"\nProved {sum(run.proved for run in runs)} of {len(runs)}: median {statistics.median(seconds):.2f} s,"
        f" slowest {max(seconds):.2f} s, peak memory {max(run.megabytes for run in runs)} MB."
    )
    if speedups:
        print(
            f"Times faster than the faster peer: median {statistics.median(speedups):.1f}, least {min(speedups):.1f}."
        )


def whole_turns(names: list[str]) -> bool:
    """Every answer of `ruleproof best` on shipped positions, and whether each gap is within its goal."""
    print_heading("Whole turns", "position", "highest", "certain", "best mean", "chance to lead", "all four", "gaps")
    passed = True
    for name in names:
        output, seconds, megabytes = measure(RULEPROOF, "best", "hotw", "--position", name, "--json")
        answers = [between(output[each], each == "target") for each in ANSWERS]
        gaps = zip((output[each].get("gap") for each in ANSWERS), (0, 0, *GAPS[name]), strict=True)
        is_met = all(gap is not None and Fraction(gap) <= goal for gap, goal in gaps)
        print_row(name, *answers, f"{seconds:.1f} s, {megabytes} MB", "met" if is_met else "TOO WIDE")
        passed &= is_met
    return passed


def between(answer: dict, is_chance: bool) -> str:
    ends = [answer["value"]] if answer["verdict"] == "proved" else [answer["value"], answer["bound"]]
    style = ".1%" if is_chance else ".4g"
    return " to ".join("?" if end is None else format(float(Fraction(end)), style) for end in ends)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=20, help="how many seeded positions (default 20)")
    parser.add_argument("--side-by-side", type=int, default=5, help="how many of them the peers get too (default 5)")
    parser.add_argument("--peer-limit", type=float, default=60, help="seconds for each run of a peer (default 60)")
    parser.add_argument("--armies", type=int, nargs="*", default=[10, 20], help="the budgets to try (default 10 20)")
    parser.add_argument("--turns", nargs="*", default=list(GAPS), help="the positions of hotw to play (default all)")
    options = parser.parse_args()
    if options.positions < 1:
        parser.error("--positions must be at least 1")
    passed = [benchmark(armies, options) for armies in options.armies]
    passed += [whole_turns(options.turns)] if options.turns else []
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
