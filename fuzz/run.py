"""Fuzzes one reader: python fuzz/run.py table -max_total_time=60

Needs the `fuzz` extra. Flags after the name go to libFuzzer. An input that fails is saved in the current folder. Once
the fault is mended, move that file into fuzz/seeds/NAME, where the tests replay it.
"""

import pkgutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path
from random import Random

import atheris
from words import changed, words_in

with atheris.instrument_imports(include=["ruleproof.formats", "ruleproof.model", "ruleproof.queries"]):
    from targets import SEEDS, TARGETS

    for module in pkgutil.walk_packages(import_module("ruleproof.formats").__path__, "ruleproof.formats."):
        import_module(module.name)  # the loader imports most readers only when they are needed


def main():
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(f"{__doc__}\nReaders: {', '.join(TARGETS)}")
    program, name, *flags = sys.argv
    words = words_in(seed.read_bytes() for seed in (SEEDS / name).iterdir())

    def mutate(data, most, seed):
        return atheris.Mutate(data, most) if seed % 4 == 0 else changed(data, words, Random(seed))[:most]

    with tempfile.TemporaryDirectory() as files, tempfile.TemporaryDirectory() as corpus:
        limits = ["-max_len=4096", "-timeout=20", "-rss_limit_mb=2048"]
        arguments = [program, *limits, *flags, corpus, str(SEEDS / name)]
        atheris.Setup(arguments, lambda data: TARGETS[name](data, Path(files)), custom_mutator=mutate)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
