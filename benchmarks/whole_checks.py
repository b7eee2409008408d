"""`ruleproof check` as a whole process: a small file beside importing CP-SAT, and each shipped variant."""

import statistics
import sys
import tempfile

from measuring import RULEPROOF, measure, print_heading, print_row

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


def main() -> int:
    start_up()
    print_heading("The shipped variants", "variant", "time", "peak memory", "claims proved", "searches unfinished")
    passed = True
    for variant in ruleproof.list_variants():
        output, seconds, megabytes = measure(RULEPROOF, "check", variant.name, "--json")
        proved = sum(claim["verdict"] in ("holds", "answered") for claim in output["claims"])
        passed &= proved == len(output["claims"])
        claims = f"{proved} of {len(output['claims'])}"
        print_row(variant.name, f"{seconds:.1f} s", f"{megabytes} MB", claims, len(output["unchecked"]))
    return not passed


if __name__ == "__main__":
    sys.exit(main())
