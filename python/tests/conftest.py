import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import glyphlog

ROOT = Path(__file__).parents[2]
SHEET = "examples/sheet.png"
PIPEWORK = "examples/pipework.svg"
LEGEND = (675, 15, 885, 305)
STRAINER = (215, 112, 275, 148)
REVISION_MARK = (185, 40, 215, 66)


@pytest.fixture(autouse=True)
def checkout(tmp_path, monkeypatch):
    """Each test works in a folder of its own, which has the examples as a checkout does."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def circuit():
    return glyphlog.learn(ROOT / "examples/legend")


@pytest.fixture(scope="session")
def plant():
    return glyphlog.learn(ROOT / PIPEWORK, legend=LEGEND)


def python(*words):
    return subprocess.run([sys.executable, *words], capture_output=True, text=True, timeout=120)


def command(*words):
    """The rows that the command prints."""
    done = python("-m", "glyphlog", *words, "--format", "jsonl")
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def counts(finds):
    return {row.label: row.count for row in finds.totals}


def places(finds):
    return [(find.label, find.box) for find in finds]
