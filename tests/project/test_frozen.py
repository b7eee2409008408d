"""The two promises: what was written against a release still opens, runs, and finds its fields and keys.

`frozen/` was made with the first release, and `frozen/0.2/` with the second.
Add to them, but never change them to suit the code.
"""

import inspect
import json
import re
import runpy
import shlex
import shutil
from collections.abc import Mapping
from pathlib import Path

import pytest
import yaml

import ruleproof

FROZEN = Path(__file__).parents[1] / "frozen"


def frozen(name):
    return yaml.load((FROZEN / name).read_text(encoding="utf-8"), yaml.CSafeLoader)


@pytest.fixture
def raid(cli, tmp_path):
    shutil.copytree(FROZEN / "raid", tmp_path, dirs_exist_ok=True)


def reach(value, path):
    """All that lies at a path such as `claims.*.witness`, where `*` is every item."""
    found = [value]
    for step in path.split("."):
        if step == "*":
            found = [item for each in found for item in (each.values() if isinstance(each, Mapping) else each or ())]
        else:
            found = [each[step] if isinstance(each, Mapping) else getattr(each, step) for each in found if each]
    return found


@pytest.mark.parametrize(("name", "was"), frozen("games.yaml").items(), ids=frozen("games.yaml"))
def test_a_shipped_game_keeps_its_names_and_opens_its_records_and_positions(name, was):
    rulebook = ruleproof.load(FROZEN / "games" / f"{name}.yaml")
    for scene, sections in was["ids"].items():
        for section, ids in sections.items():
            assert set(ids) <= set(getattr(rulebook.in_scene(scene or None), section)), (scene, section)
    for reading, options in was["readings"].items():
        for option in options:
            rulebook.under({reading: option})
    for file, ending in was["records"].items():
        start, line = ruleproof.load_record(FROZEN / "records" / file, rulebook)
        played = ruleproof.replay(start, line, timeout=600)
        assert (played.ending, len(played.steps)) == (ending, len(line.moves))
    for file in was["positions"]:
        assert isinstance(ruleproof.load_position(FROZEN / "positions" / file, rulebook), ruleproof.Position)


def test_a_program_runs_and_its_results_keep_their_fields(raid):
    results = runpy.run_path(str(FROZEN / "program.py"))["results"]
    for path, fields in frozen("fields.yaml").items():
        assert [field for field in fields if not reach(results, f"{path}.{field}")] == [], path


@pytest.mark.parametrize(("command", "flags"), [*frozen("flags.yaml").items(), *frozen("0.2/flags.yaml").items()])
def test_a_command_keeps_its_flags(cli, command, flags):
    assert set(flags) <= set(re.findall(r"-[-\w]+", cli(*command.split(), "--help").out))


@pytest.mark.parametrize(("line", "was"), frozen("commands.yaml").items(), ids=frozen("commands.yaml"))
def test_a_command_keeps_its_status_and_its_json(cli, raid, line, was):
    ran = cli(*shlex.split(line), "--json")
    assert ran.status == was["status"]
    for path, keys in was["keys"].items():
        objects = [each for each in reach({"json": json.loads(ran.out)}, path) if each]
        assert set(keys) <= {key for each in objects for key in each}, path
    assert {path: reach(ran.json, path) for path in was["values"]} == was["values"]
    assert [file for file in was["files"] if not Path(file).is_file()] == []


@pytest.mark.parametrize(("name", "was"), frozen("0.2/records.yaml").items())
def test_games_with_grids_piles_and_secrets_open_and_replay(name, was):
    played = ruleproof.replay(*ruleproof.load_record(FROZEN / "0.2" / name / "record.yaml"), timeout=600)
    assert [played.ending, len(played.steps)] == was


def test_a_function_keeps_its_arguments():
    for name, arguments in frozen("0.2/arguments.yaml").items():
        assert set(arguments) <= set(inspect.signature(getattr(ruleproof, name)).parameters), name
