"""A rulebook from a stranger runs no code, and reads nothing outside its own folder without leave."""

import json
import os
import subprocess
import sys

import pytest
from file_helpers import refusal, write

from ruleproof.formats.common.files import VARIANTS
from ruleproof.formats.load import load, load_text
from ruleproof.formats.records.records import read_record
from ruleproof.model.source import RulebookError
from ruleproof.queries.check.run import check

USES = {
    "set": ("sets: {Card: {file: PATH}}", "hidden.csv"),
    "table": ("tables: {'t[d6]': {file: PATH}}", "hidden.csv"),
    "one of several files": ("tables: {'t[d6]': {file: [own.csv, PATH]}}", "hidden.csv"),
    "board": ("board: {file: PATH}", "hidden.csv"),
    "scene": ("scenes: {s: {board: {file: PATH}}}", "hidden.csv"),
    "base": ("extends: PATH", "hidden.yaml"),
}
WAYS = ["../private/NAME", "./../private/NAME", "inner/../../private/NAME", "ROOT/private/NAME", "door/NAME", "NAME"]


@pytest.fixture
def game(tmp_path):
    """A folder beside a private one, with a link to that and to each file in it."""
    folder, private = tmp_path / "game", tmp_path / "private"
    (folder / "inner").mkdir(parents=True)
    private.mkdir()
    write(folder, "own.csv", "Roll,t\n1-6,1\n")
    for name, contents in (("hidden.csv", "Roll,t\n1,2\n2,3\n"), ("hidden.yaml", "title: Hidden")):
        (folder / name).symlink_to(write(private, name, contents))
    (folder / "door").symlink_to(private)
    return folder


def naming(game, use, way):
    text, name = USES[use]
    path = way.replace("NAME", name).replace("ROOT", str(game.parent))
    return write(game, "rulebook.yaml", text.replace("PATH", json.dumps(path)))


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("use", USES)
def test_a_file_outside_the_folder_is_read_only_with_leave(game, use, way):
    path = naming(game, use, way)
    assert "lies outside" in refusal(load, path).message
    assert load(path, allow=[game.parent / "private"]).file.endswith("rulebook.yaml")


@pytest.mark.parametrize("way", WAYS[:-1])
@pytest.mark.parametrize("use", ["table", "base"])
def test_a_near_miss_does_not_tell_what_lies_outside(game, use, way):
    mistake = refusal(load, naming(game, use, way + "x"))
    assert ("lies outside" in mistake.message, "Did you mean" in mistake.mend) == (True, False)


def test_a_record_cannot_name_or_look_for_a_rulebook_outside(game, monkeypatch):
    monkeypatch.chdir(game)
    for target in ("../private/hidden.yaml", "../private/hidden.yamlx", "hidden.yaml"):
        record = read_record(write(game, "record.yaml", f"record: 1\ntarget: {target}\n"))
        assert "lies outside" in refusal(record.target).message


def test_leave_for_one_folder_is_not_leave_for_its_namesake(game):
    path = naming(game, "table", WAYS[0])
    assert "lies outside" in refusal(load, path, allow=[game.parent / "priv"]).message


def test_a_base_cannot_reach_further_than_the_rulebook(game):
    write(game / "inner", "base.yaml", "board: {file: ../../private/hidden.csv}")
    assert "lies outside" in refusal(load, write(game, "rulebook.yaml", "extends: inner/base.yaml")).message


def test_a_shipped_variant_is_no_way_out(game):
    way = "chits/" + os.path.relpath(game.parent / "private" / "hidden.yaml", VARIANTS / "chits")
    assert "lies outside" in refusal(load, write(game, "rulebook.yaml", f"extends: {way}")).message


@pytest.mark.parametrize("use", ["table", "base"])
@pytest.mark.parametrize("name", ["pipe", "loop", "nul\0", "long" * 2000, "inner"])
def test_what_is_no_ordinary_file_is_refused(game, use, name):
    os.mkfifo(game / "pipe")
    (game / "loop").symlink_to(game / "loop")
    assert refusal(load, naming(game, use, name), allow=[game / "loop"]).place.file


def test_xml_reads_no_other_file(game):
    write(game, "extra.dtd", '<!ATTLIST territory name CDATA "Smuggled">')
    plain = '<!DOCTYPE game SYSTEM "extra.dtd"><game><territory name="A"/><territory/></game>'
    assert "Smuggled" not in load(write(game, "a.xml", plain)).board.spaces
    for entity in ('<!ENTITY e SYSTEM "own.csv">', '<!ENTITY % e SYSTEM "extra.dtd"> %e;'):
        assert "entity" in refusal(load, write(game, "a.xml", f"<!DOCTYPE game [{entity}]><game>&e;</game>")).message


def test_an_address_is_just_a_name_that_no_file_has(game):
    for use in ("table", "base"):
        assert "There is no file" in refusal(load, naming(game, use, "scheme://NAME")).message


@pytest.mark.parametrize(
    "code",
    [
        "open('MARK', 'w')",
        "__import__('os').mkdir('MARK')",
        "().__class__",
        "(lambda: open('MARK', 'w'))()",
        "f\"{open('MARK', 'w')}\"",
        "[y := 1]",
        "import os",
    ],
)
@pytest.mark.parametrize("where", ["end: CODE", "define: {f(a): CODE}\nend: f(1)", "actions: {a: {do: CODE}}"])
def test_python_is_refused_and_not_run(tmp_path, where, code):
    mark = tmp_path / "mark"
    with pytest.raises(RulebookError):
        load_text(where.replace("CODE", json.dumps(code.replace("MARK", str(mark)))))
    assert not mark.exists()


def test_a_yaml_tag_builds_no_object(tmp_path):
    assert "tag" in refusal(load_text, f"title: !!python/object/apply:os.mkdir [{tmp_path / 'mark'}]").message
    assert not (tmp_path / "mark").exists()


@pytest.mark.parametrize("wrap", ["'+CODE+'", '"+CODE+"', "x\nCODE\n#", "{CODE}", "\\'+CODE#", '"""+CODE+"""'])
def test_text_stays_text_in_a_compiled_rulebook(tmp_path, wrap):
    mark = tmp_path / "mark"
    text = wrap.replace("CODE", f"open(bytes({list(bytes(mark))}), chr(119))")
    rulebook = {
        "title": text,
        "sets": {"Card": ["Plain", text]},
        "tables": {"cost[Card]": {"rows": {"Plain": 1, text: 2}}},
        "state": {"held": {"type": "Card", "start": "Plain"}, "print": "0..4 = 0", "exec[Card]": "bool = false"},
        "actions": {
            text: {"text": text, "pick": {"open": "Card"}, "do": ["print += cost[open]", "exec[open] = true"]},
            "swap": {"roll": {"c": "Card"}, "do": "held = c"},
        },
        "triggers": {f"{text}!": {"when": "print == 4 and held == Plain", "do": "held = max(Card)"}},
        "end": "print > 2",
        "claims": {"most": {"max": "print"}, "sure": {"odds": "print == 4"}},
    }
    answers = check(load_text(json.dumps(rulebook)), claims=["most", "sure"], timeout=300).claims
    assert ([answer.value for answer in answers], mark.exists()) == ([4, 1], False)


def test_checking_opens_no_connection_and_starts_no_program(game):
    watch = (
        "import sys; from ruleproof.cli.main import run; seen = []\n"
        "sys.addaudithook(lambda event, _: event.startswith(('socket.', 'subprocess.', 'os.exec', 'os.system'))"
        " and seen.append(event))\n"
        "print(run(['check', sys.argv[1]]), seen)"
    )
    write(game, "a.xml", '<!DOCTYPE game SYSTEM "game.dtd"><game><territory name="A"/></game>')
    path = write(game, "rulebook.yaml", "board: {file: a.xml}\nchoices: {x: d6}\nclaims: {c: {max: x, expect: 6}}")
    run = subprocess.run([sys.executable, "-c", watch, path], capture_output=True, text=True, timeout=600)
    assert run.stdout.splitlines()[-1] == "0 []"


@pytest.mark.parametrize(
    ("text", "advice"), [("```yaml\nformat: 1\n```\n", "backticks"), ("format:\xa01\ntitle: A\n", "no-break space")]
)
def test_a_rulebook_pasted_from_a_page_is_refused_with_the_cause(text, advice):
    assert advice in refusal(load_text, text).mend
