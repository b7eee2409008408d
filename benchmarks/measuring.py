"""Runs each contestant in a process of its own, which is the only way to know its peak memory."""

import compileall
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

RELEASE = "a34949a"
RULEPROOF = Path(sys.executable).with_name("ruleproof")
# The system reports peak memory in bytes on macOS, and in kilobytes elsewhere.
MEGABYTE = 1024**2 if sys.platform == "darwin" else 1024


def measure(*command: object) -> tuple[dict, float, int]:
    """A command's JSON output, its wall time and its peak memory."""
    started = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    return json.loads(output or "{}"), time.perf_counter() - started, usage.ru_maxrss // MEGABYTE


def as_released(folder: Path) -> str:
    """Takes the release from this repository. Gives the first lines of a program that is to import that one."""
    (package := folder / "ruleproof").mkdir(parents=True)
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=Path(__file__).parent.parent)
    subprocess.run(["tar", "-x", "-C", package], input=archive, check=True)
    compileall.compile_dir(package, quiet=1)
    return f"""import sys
sys.path[:0] = [{str(folder)!r}]
sys.meta_path[:] = [each for each in sys.meta_path if "editable" not in repr(each)]
import ruleproof
assert ruleproof.__file__.startswith(sys.path[0])
"""


@dataclass(frozen=True)
class Timed:
    answer: object
    seconds: float
    megabytes: int

    def __str__(self) -> str:
        return f"{1000 * self.seconds:,.1f} ms, {self.megabytes} MB"


def timed(name: str, *arguments: int) -> Timed:
    """Runs one of this script's contestants. The script has to call `serve`."""
    output, _, megabytes = measure(sys.executable, sys.argv[0], "--contestant", name, *arguments)
    return Timed(output["answer"], output["seconds"], megabytes)


def serve(
    contestants: Mapping[str, Callable[..., Callable[[], object]]],
    repeats: int = 5,
    brief: Callable[[object], object] = lambda answer: answer,
) -> None:
    """In a process started by `timed`, runs the contestant and exits.

    A contestant makes ready, which is not timed, and gives the work. Quick work is repeated, and the median counts.
    `brief` turns a long answer into one that JSON can hold.
    """
    if sys.argv[1:2] != ["--contestant"]:
        return
    times = []
    while len(times) < repeats and sum(times) < 10:
        work = contestants[sys.argv[2]](*map(int, sys.argv[3:]))
        started = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - started)
    print(json.dumps({"answer": brief(answer), "seconds": statistics.median(times)}))
    sys.exit()


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_heading(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    print_row(*columns)
    print_row(*["---"] * len(columns))
