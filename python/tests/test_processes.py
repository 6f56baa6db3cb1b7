"""Threads, signals, other processes, and the command."""

import json
import multiprocessing
import os
import re
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import PIPEWORK, ROOT, SHEET, python

import glyphlog

ENDLESS = "repeat, fail"


@pytest.fixture(autouse=True)
def heeding_ctrl_c():
    """A shell starts its background jobs with the signal ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def ctrl_c_soon():
    """Sends it from another thread of Python's, which runs only if the GIL is free."""
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()


@pytest.mark.parametrize(
    "call",
    [
        lambda rules: glyphlog.query(ENDLESS),
        lambda rules: glyphlog.induce(background=f":- {ENDLESS}.", positives=["a(b)"]),
        lambda rules: rules.spot([SHEET] * 10_000),
    ],
    ids=["query", "induce", "spot"],
)
def test_ctrl_c_ends_a_call_and_the_next_one_works(circuit, call):
    with pytest.raises(KeyboardInterrupt):
        ctrl_c_soon()
        call(circuit)

    assert glyphlog.query("X = 1") == [{"X": 1}]


def test_learning_that_is_interrupted_saves_nothing():
    fcntl = pytest.importorskip("fcntl")
    project = glyphlog.Project("plant.pl")
    # Another writer's lock holds the work up until Ctrl-C has come.
    folder = os.open(".", os.O_RDONLY)
    fcntl.flock(folder, fcntl.LOCK_EX)
    with pytest.raises(KeyboardInterrupt):
        ctrl_c_soon()
        project.learn(PIPEWORK, boxes={"strainer": (215, 112, 275, 148)})
    os.close(folder)
    project.learn(PIPEWORK, boxes={"pump": (308, 108, 372, 152)})

    assert project.classes == ["pump"]


def test_threads_share_rules_and_any_number_of_workers_gives_the_same(plant):
    wanted, theory = plant.spot(PIPEWORK), glyphlog.induce("examples/tasks/last")
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(plant.spot, [PIPEWORK] * 3)) == [wanted] * 3
    try:
        for count in (1, 3):
            glyphlog.set_threads(count)
            assert plant.spot([PIPEWORK] * 2) == wanted * 2
            assert glyphlog.induce("examples/tasks/last") == theory
    finally:
        glyphlog.set_threads(None)


@pytest.mark.parametrize("method", sorted({"fork", "spawn"} & set(multiprocessing.get_all_start_methods())))
def test_other_processes_spot_with_pickled_rules(plant, method):
    wanted = plant.spot(PIPEWORK)
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply_async(plant.spot, [PIPEWORK]).get(60) == wanted
        with pytest.raises(glyphlog.DrawingError):
            pool.apply_async(plant.spot, ["gone.png"]).get(60)


# As in Spark, what is broadcast or collected is pickled, and a task that raises an exception ends the job.
PYSPARK = """
import contextlib, pickle, types
def sent(value): return pickle.loads(pickle.dumps(value))
class Items(list):
    def map(self, work): return Items(map(work, self))
    def collect(self): return sent(list(self))
class SparkContext(contextlib.AbstractContextManager):
    def __init__(self, appName): pass
    def __exit__(self, *_): pass
    def broadcast(self, value): return types.SimpleNamespace(value=sent(value))
    def parallelize(self, items, slices): return Items(items)
"""


def test_the_spark_example_keeps_the_rows_of_good_sheets_when_one_is_bad(plant):
    plant.save("plant.pl")
    Path("examples/spark/pyspark.py").write_text(PYSPARK)
    Path("bad.png").write_text("no picture")
    done = python("examples/spark/spot.py", "plant.pl", PIPEWORK, "bad.png", PIPEWORK)

    assert list(map(json.loads, done.stdout.splitlines())) == plant.spot(Path(PIPEWORK).absolute()) * 2
    assert done.returncode == 2 and "bad.png: this is not" in done.stderr


def test_the_command_has_its_own_name_version_and_statuses():
    assert python("-m", "glyphlog", "--version").stdout == f"glyphlog {glyphlog.__version__}\n"
    assert [python("-m", "glyphlog", "query", goal).returncode for goal in ("true", "fail", "(")] == [0, 1, 2]


def test_ctrl_c_ends_the_command():
    goal = f"write(started), nl, flush_output, {ENDLESS}"
    with subprocess.Popen([sys.executable, "-m", "glyphlog", "query", goal], stdout=subprocess.PIPE) as running:
        running.stdout.readline()
        running.send_signal(signal.SIGINT)
        try:
            assert running.wait(60) == -signal.SIGINT
        finally:
            running.kill()


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_of_the_manual_run(page):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)

    assert blocks
    exec("\n".join(blocks), {})
