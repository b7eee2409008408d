import gc
import json
from dataclasses import dataclass
from functools import partial

import pytest
from browser_helpers import tabs

from ruleproof.cli.main import run
from ruleproof.model.limits import with_a_roomy_stack


def pytest_collection_finish():
    """Garbage is collected as seldom as in the command's own process."""
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_call(item):
    item.runtest = partial(with_a_roomy_stack, item.runtest)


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


@pytest.fixture(scope="module")
def chromium():
    with tabs() as running:
        yield running


@pytest.fixture
def visit(chromium):
    """Opens a file afresh, on a "desktop" or a "phone". An error in its script fails the test."""
    tab, errors = chromium
    errors.clear()

    def opened(file, screen="desktop"):
        for address in ("about:blank", file.as_uri()):
            tab(screen).goto(address)
        return tab(screen)

    yield opened
    assert not errors
