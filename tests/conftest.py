import json
from dataclasses import dataclass

import pytest

from ruleproof.cli.main import run


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs the command in an empty folder, which is `tmp_path`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RULEPROOF_DEBUG", "1")

    def ran(*arguments):
        status = run([str(each) for each in arguments])
        return Ran(status, *capsys.readouterr())

    return ran
