"""Times the proof of the best last move on seeded positions, beside hand-written CP-SAT and clingo models.

Every run is a process of its own, timed from start to exit. A peer with no proof at its limit counts as the limit.
Exits with status 1 if ruleproof leaves a position unproved, or if any two answers contradict each other.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

from last_move_peers import PEERS
from last_move_positions import position

HERE = Path(__file__).resolve().parent
RULEPROOF = Path(sys.executable).with_name("ruleproof")
# The system reports peak memory in bytes on macOS, and in kilobytes elsewhere.
MEGABYTE = 1024**2 if sys.platform == "darwin" else 1024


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


def measure(*command: object) -> tuple[dict, float, int]:
    """A command's JSON output, its wall time and its peak memory."""
    started = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    return json.loads(output), time.perf_counter() - started, usage.ru_maxrss // MEGABYTE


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
    print(f"\n## {armies} armies\n")
    print_row("seed", "ruleproof", *PEERS, "times faster than the faster peer")
    print_row(*["---"] * (3 + len(PEERS)))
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


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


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


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=20, help="how many seeded positions (default 20)")
    parser.add_argument("--side-by-side", type=int, default=5, help="how many of them the peers get too (default 5)")
    parser.add_argument("--peer-limit", type=float, default=60, help="seconds for each run of a peer (default 60)")
    parser.add_argument("--armies", type=int, nargs="+", default=[10, 20], help="the budgets to try (default 10 20)")
    options = parser.parse_args()
    if options.positions < 1:
        parser.error("--positions must be at least 1")
    passed = [benchmark(armies, options) for armies in options.armies]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
