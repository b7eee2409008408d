"""The fuzzers' seeds, which include every input that once crashed a reader."""

import runpy
from pathlib import Path

import pytest

FUZZ = runpy.run_path(str(Path(__file__).parents[2] / "fuzz" / "targets.py"))
SEEDS = sorted(FUZZ["SEEDS"].glob("*/*"))
SUFFIXES = {"", ".yaml", ".csv", ".txt", ".map", ".xlsx", ".json", ".toml", ".dot", ".tmx"}


def test_each_fuzzer_has_seeds():
    assert {seed.parent.name for seed in SEEDS} == set(FUZZ["TARGETS"])


@pytest.mark.parametrize("seed", SEEDS, ids=lambda seed: f"{seed.parent.name}/{seed.name}")
def test_a_seed_is_read_or_refused_whole_and_cut_short(tmp_path, seed):
    data = seed.read_bytes()
    for length in {len(data) * part // 6 for part in range(7)}:
        FUZZ["TARGETS"][seed.parent.name](data[:length], tmp_path)
    assert {path.suffix for path in tmp_path.iterdir()} <= SUFFIXES
