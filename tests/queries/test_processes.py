"""Worker processes: what crosses the pipe, and that none outlives its parent."""

import os
import signal
import subprocess
import sys
from math import inf
from pathlib import Path

import pytest

import ruleproof
from ruleproof.model.expressions import FALSE, TRUE, all_of, const
from ruleproof.queries.workers.processes import Worker, WorkerLost, picklable


@pytest.fixture(scope="module")
def worker():
    with Worker() as started:
        yield started


def call(worker, *arguments):
    worker.send(*arguments)
    return worker.receive(inf)


def test_calls_run_in_order_and_share_their_modules_whatever_they_print(worker):
    for each in ((print, "stray"), (os.write, 1, b"stray"), (sys.setswitchinterval, 0.25), (sys.getswitchinterval,)):
        worker.send(*each)
    worker.send(len, bytes(5_000_000))
    assert [worker.receive(inf) for _ in range(5)] == [None, 5, None, pytest.approx(0.25), 5_000_000]
    assert call(worker, str, 10**5000) == "1" + "0" * 5000
    with pytest.raises(TimeoutError):
        worker.receive(0.01)


def test_errors_come_back(worker):
    with pytest.raises(ruleproof.RulebookError) as raised:
        call(worker, ruleproof.load_text, "choices: {a: bool}\nrules: {1: {require: b}}")
    assert raised.value.mistakes[0].place.line == 2
    with pytest.raises(TypeError, match="pickle"):
        call(worker, open, os.devnull)


def test_true_and_false_keep_their_identity(worker):
    assert call(worker, all_of, TRUE, FALSE) is FALSE
    assert call(worker, all_of, const(True)) is not TRUE


def test_a_picklable_rulebook_keeps_its_scenes_apart(worker):
    scenes = "".join(
        f"  {name}: {{choices: {{n: 1..{n}}}, claims: {{{name}: {{max: n}}}}}}\n" for name, n in ("a3", "b5")
    )
    result = call(worker, ruleproof.check, picklable(ruleproof.load_text("scenes:\n" + scenes)))
    assert [claim.value for claim in result.claims] == [3, 5]


def test_a_worker_that_dies_or_cannot_start_is_lost(monkeypatch, tmp_path):
    with Worker() as worker:
        worker.send(abs, -1)
        worker.send(os._exit, 0)
        assert worker.receive(inf) == 1
        with pytest.raises(WorkerLost):
            worker.receive(inf)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "none"))
    with Worker() as worker, pytest.raises(WorkerLost):
        call(worker, abs, -1)


BUSY = """
import sys, z3
def pigeons():
    holes = [z3.Int(f"p{n}") for n in range(40)]
    solver = z3.Solver()
    solver.add([z3.And(0 <= h, h < 39) for h in holes] + [a != b for n, a in enumerate(holes) for b in holes[:n]])
    print("busy", file=sys.stderr, flush=True)
    solver.check()
"""
PARENT = """
import busy
from ruleproof.queries.workers.processes import Worker
worker = Worker()
worker.send(busy.pigeons)
worker.receive(1e9)
"""


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_a_worker_in_z3_ends_with_its_parent_whose_script_needs_no_guard(tmp_path, how):
    Path(tmp_path, "busy.py").write_text(BUSY)
    Path(tmp_path, "parent.py").write_text(PARENT)
    with subprocess.Popen([sys.executable, tmp_path / "parent.py"], stderr=subprocess.PIPE) as parent:
        assert parent.stderr.readline() == b"busy\n"
        parent.send_signal(how)
        assert parent.communicate(timeout=120)[1] == b""  # the worker holds this pipe open for as long as it lives
