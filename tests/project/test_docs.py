"""Runs every example in the manual, a page at a time, each in an empty folder.

A block whose first line is `# file: NAME` is written out. In a `console` block each `$ ruleproof` line is run, and
the lines after it have to appear in order, with `...` standing for anything. A `python` block is run.
"""

import inspect
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import ruleproof
from ruleproof.cli.main import COMMANDS
from ruleproof.model.findings import CODES

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def shows(output, wanted):
    """Line breaks and indentation do not count, since long lines are wrapped."""
    rest = " ".join(output.split())
    for piece in (" ".join(piece.split()) for line in wanted for piece in line.split("...")):
        assert piece in rest, f"{piece!r} is not in its place in:\n{output}"
        rest = rest[rest.index(piece) + len(piece) :]


@pytest.mark.parametrize("page", [each for each in PAGES if BLOCK.search(each.read_text())], ids=lambda page: page.name)
def test_examples(page, cli, tmp_path, capsys):
    names = {}
    for language, body in BLOCK.findall(page.read_text()):
        if named := re.match(r"# file: (\S+)\n", body):
            (tmp_path / named[1]).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / named[1]).write_text(body[named.end() :])
        elif language == "python":
            exec(body, names)
            capsys.readouterr()
        elif language == "console":
            for example in re.split(r"^\$ ", body.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
                command, *wanted = example.splitlines()
                program, *arguments = shlex.split(command, comments=True)
                ran = cli(*arguments)
                assert program == "ruleproof"
                assert ran.status != 2 or any("error" in line for line in wanted), ran.err
                shows(ran.out + ran.err, wanted)
        else:
            assert language != "yaml", f"This example would not be run:\n{body}"


def test_links_lead_somewhere():
    for page in (*PAGES, *(ROOT / "variants").glob("*/README.md")):
        for path, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text())):
            target = page.parent / path if path else page
            assert target.exists(), (page, path)
            if heading:
                titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
                assert heading in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in titles], page


def test_the_references_are_whole():
    readme, commands, findings = ((ROOT / n).read_text() for n in ("README.md", "docs/commands.md", "docs/findings.md"))
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
    assert [name for name in COMMANDS if f"`{name}" not in commands] == []
    assert [code for code in CODES if f"`{code}`" not in findings] == []


def test_the_demo_is_one_screen(tmp_path):
    recipe = re.search(r"^demo: \.venv.*\n((?:\t.*\n)+)", (ROOT / "Makefile").read_text(), re.MULTILINE)[1]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    screen = []
    for command in map(str.strip, recipe.splitlines()):
        script = ["sh", "-c", command.removeprefix("@")]
        said = subprocess.check_output(script, cwd=tmp_path, env=os.environ | {"PATH": path}, text=True)
        screen += [command] * (command[0] != "@") + said.splitlines()
    assert len(screen) <= 25
    shows("\n".join(screen), ["conflict", "neither overrides", "always so", "Best chance ... proved", "First move"])


def test_the_python_page_has_every_public_name_and_argument():
    page = (ROOT / "docs/python.md").read_text()
    assert [name for name in ruleproof.__all__ if not re.search(rf"`{name}\b", page)] == []
    functions = {name: getattr(ruleproof, name) for name in ruleproof.__all__ if name.islower()}
    written = dict(re.findall(r"^\| `([a-z_]+)\((.*?)\)` \|", page, re.MULTILINE))
    methods = {name: each for name, each in vars(ruleproof.Game).items() if name[0] != "_"}
    for name, function in (functions | methods).items():
        taken = set(inspect.signature(function).parameters) - {"self", "timeout", "memory"}
        assert set(re.findall(r"\w+", written.pop(name))) == taken, name
    assert written == {}


def test_the_manual_has_every_flag_and_no_other(cli):
    flag = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
    offered = {each for command in ([], *zip(COMMANDS)) for each in flag.findall(cli(*command, "--help").out)}
    manual = (page.read_text() for page in PAGES if page.name not in ("architecture.md", "benchmarks.md"))
    written = {each for text in manual for each in flag.findall(re.sub(r"(?s)```sh\n.*?```", "", text))}
    assert written == offered
