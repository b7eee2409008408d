"""Reading as a whole: text that is in no file, and files that outlast the time limit."""

import signal
import time
from contextlib import suppress

import pytest

from ruleproof.cli import inputs
from ruleproof.formats import load as loader
from ruleproof.formats.load import load_text
from ruleproof.formats.records import position_trees, records
from ruleproof.model.limits import Unfinished
from ruleproof.model.source import RulebookError

GAME = "choices: {x: 1..3}\ndefine: {score: x}\nclaims: {top: {max: x}}\n"


@pytest.mark.parametrize("base", ["errata.yaml", "rulebook.yaml"])
def test_text_is_not_the_rulebook_of_its_folder(tmp_path, base):
    (tmp_path / "rulebook.yaml").write_text(GAME)
    (tmp_path / "errata.yaml").write_text("extends: rulebook.yaml\ntitle: Mended")
    assert list(load_text(f"extends: {base}\nclaims: {{low: {{min: x}}}}", folder=tmp_path).claims) == ["top", "low"]


def test_a_true_circle_below_a_text_is_refused(tmp_path):
    (tmp_path / "rulebook.yaml").write_text("extends: errata.yaml")
    (tmp_path / "errata.yaml").write_text("extends: rulebook.yaml")
    with pytest.raises(RulebookError, match=r"circle: \S*errata.yaml -> \S*rulebook.yaml -> \S*errata.yaml"):
        load_text("extends: errata.yaml", folder=tmp_path)


@pytest.mark.parametrize(
    ("reader", "command"),
    [
        (loader, "check game.yaml"),
        (loader, "ask game.yaml --max x"),
        (loader, "why game.yaml x"),
        (loader, "combos game.yaml x"),
        (loader, "best game.yaml"),
        (loader, "play game.yaml --random 1"),
        (loader, "diff game.yaml game.yaml"),
        (loader, "mend game.yaml --vary cost --until top"),
        (loader, "sweep game.yaml --over x"),
        (loader, "report game.yaml"),
        (position_trees, "best game.yaml --position game.yaml"),
        (position_trees, "sweep game.yaml --position game.yaml"),
        (records, "play --replay game.yaml"),
    ],
)
def test_reading_that_outlasts_the_limit_is_stopped(cli, tmp_path, monkeypatch, reader, command):
    def endless(*_):
        for _ in range(6000):
            time.sleep(0.01)
        pytest.fail("Nothing stopped the reader.")

    (tmp_path / "game.yaml").write_text(GAME)
    monkeypatch.setattr(reader, "read_yaml", endless)
    monkeypatch.setattr(inputs, "GRACE", 0)
    handlers = {each: signal.getsignal(each) for each in signal.Signals}
    ran = cli(*command.split(), "--timeout", 0.1, "--json")
    assert ran.status == 3
    assert ran.json == {"verdict": "unknown", "reason": "time ran out while the files were being read"}
    assert handlers == {each: signal.getsignal(each) for each in signal.Signals}
    assert [path.name for path in tmp_path.iterdir()] == ["game.yaml"]


def test_an_alarm_that_is_swallowed_rings_again(monkeypatch):
    monkeypatch.setattr(inputs, "GRACE", 0)
    with pytest.raises(Unfinished), inputs.reading(0.01):
        with suppress(Unfinished):
            [time.sleep(0.01) for _ in range(6000)]
        [time.sleep(0.01) for _ in range(6000)]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-16", "utf-32"])
def test_a_wide_encoding_is_known_without_its_mark_whatever_the_script(encoding, tmp_path):
    title = "象棋" * 100
    (tmp_path / "rulebook.yaml").write_text(f"format: 1\ntitle: {title}\n", encoding=encoding)
    assert loader.load(tmp_path).title == title
