"""Times the proof of the best last move on seeded positions, beside hand-written CP-SAT and clingo models.

Every run is a process of its own, timed from start to exit. A peer with no proof at its limit counts as the limit.
Then it times whole turns with dice. Exits with status 1 if a highest score is unproved, or if two answers disagree.
"""

import argparse
import statistics
import sys
import tempfile
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from last_move_peers import PEERS
from last_move_positions import HOTW, position
from measuring import RULEPROOF, measure, print_heading, print_row

HERE = Path(__file__).resolve().parent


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


def whole_turns() -> bool:
    """Every answer of `ruleproof best` on each shipped position, and whether each highest score was proved."""
    print_heading("Whole turns", "position", "highest", "certain", "best mean", "chance to lead", "all four")
    verdicts = []
    for path in sorted((HOTW / "positions").iterdir()):
        output, seconds, megabytes = measure(RULEPROOF, "best", "hotw", "--position", path, "--json")
        answers = [between(output[name], name == "target") for name in ("highest", "certain", "mean", "target")]
        print_row(path.stem, *answers, f"{seconds:.1f} s, {megabytes} MB")
        verdicts.append(output["highest"]["verdict"])
    return set(verdicts) == {"proved"}


def between(answer: dict, is_chance: bool) -> str:
    ends = [answer["value"]] if answer["verdict"] == "proved" else [answer["value"], answer["bound"]]
    style = ".1%" if is_chance else ".4g"
    return " to ".join("?" if end is None else format(float(Fraction(end)), style) for end in ends)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=20, help="how many seeded positions (default 20)")
    parser.add_argument("--side-by-side", type=int, default=5, help="how many of them the peers get too (default 5)")
    parser.add_argument("--peer-limit", type=float, default=60, help="seconds for each run of a peer (default 60)")
    parser.add_argument("--armies", type=int, nargs="+", default=[10, 20], help="the budgets to try (default 10 20)")
    parser.add_argument("--no-turns", action="store_true", help="leave out the whole turns of the hotw variant")
    options = parser.parse_args()
    if options.positions < 1:
        parser.error("--positions must be at least 1")
    passed = [benchmark(armies, options) for armies in options.armies]
    passed += [] if options.no_turns else [whole_turns()]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
