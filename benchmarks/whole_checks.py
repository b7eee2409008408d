"""`check` as a whole process: a small file beside importing CP-SAT, and each shipped variant beside the release."""

import statistics
import sys
import tempfile
from pathlib import Path

from measuring import RULEPROOF, as_released, measure, print_heading, print_row

import ruleproof

REPEATS = 9


def start_up() -> None:
    print_heading("Start-up", "work", "median", "peak memory")
    with tempfile.TemporaryDirectory() as folder:
        ruleproof.init(folder)
        commands = {
            "`check` of the starter rulebook": (RULEPROOF, "check", folder, "--json"),
            "importing CP-SAT": (sys.executable, "-c", "import ortools.sat.python.cp_model"),
        }
        rounds = [[measure(*command) for command in commands.values()] for _ in range(REPEATS)]
    for name, runs in zip(commands, zip(*rounds, strict=True), strict=True):
        print_row(name, f"{statistics.median(run[1] for run in runs):.2f} s", f"{runs[0][2]} MB")


def shipped(released: str) -> bool:
    columns = "time", "peak memory", "claims proved", "searches unfinished", "the release", "its unfinished"
    print_heading("The shipped variants", "variant", *columns)
    passed = True
    for variant in ruleproof.list_variants():
        output, seconds, megabytes = measure(RULEPROOF, "check", variant.name, "--json")
        old, before, _ = measure(sys.executable, "-c", released, "check", variant.name, "--json")
        proved = sum(claim["verdict"] in ("holds", "answered") for claim in output["claims"])
        passed &= proved == len(output["claims"])
        now = f"{seconds:.1f} s", f"{megabytes} MB", f"{proved} of {len(output['claims'])}", len(output["unchecked"])
        print_row(variant.name, *now, f"{before:.1f} s", len(old["unchecked"]))
    return passed


def main() -> int:
    start_up()
    with tempfile.TemporaryDirectory() as folder:
        return not shipped(as_released(Path(folder)) + "from ruleproof.cli.main import main\nmain()")


if __name__ == "__main__":
    sys.exit(main())
