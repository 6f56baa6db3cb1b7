"""Prolog goals, and Aleph and Popper tasks."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from . import _inputs, _native
from ._inputs import Drawing, Path, Reading
from ._results import Theory

if TYPE_CHECKING:
    from typing_extensions import Unpack


def query(
    goal: str,
    drawing: Drawing | None = None,
    *,
    program: str = "",
    load: Path | Iterable[Path] = (),
    limit: int | None = None,
    page: int | None = None,
    **reading: Unpack[Reading],
) -> list[dict[str, Any]]:
    """The answers to a goal, up to a `limit`, over the files in `load` and the clauses in `program`.

    Each maps the goal's variables to numbers, lists and strings. Any other term comes as its text.
    """
    return ask(None, goal, drawing, program, load, limit, page, reading)


def ask(
    project: _native.Project | None,
    goal: str,
    drawing: Drawing | None,
    program: str,
    load: Path | Iterable[Path],
    limit: int | None,
    page: int | None,
    reading: Reading,
) -> list[dict[str, Any]]:
    if limit is not None and limit < 0:
        raise ValueError(f"limit is {limit}, but must be None or at least 0")
    question = {
        "goal": goal,
        "project": project,
        "drawing": None if drawing is None else _inputs.drawing(drawing),
        "page": _inputs.page_at(None, page),
        "program": program,
        "files": _inputs.paths(load),
        "limit": limit,
    }
    return _native.query(question, _inputs.options(reading))


def induce(
    task: Path | None = None,
    *,
    background: str = "",
    positives: Iterable[str] = (),
    negatives: Iterable[str] = (),
    bias: str | None = None,
    test: Path | Iterable[Path] = (),
    folds: int | None = None,
    noisy: bool = False,
    timeout: float = 600,
) -> Theory:
    """Learns an Aleph task by its stem, or a Popper task by its folder. After `timeout` seconds, gives the best so far.

    A task may be given as text instead. With a `bias` it is Popper's; without, the `background` holds Aleph's modes.
    """
    from datetime import timedelta

    if not timeout > 0 or (folds is not None and folds < 2):
        raise ValueError("timeout must be a positive number of seconds, and folds at least 2")
    sides = [[one.strip().removesuffix(".") for one in _inputs.names(side)] for side in (positives, negatives)]
    if (task is None) != bool(background or bias or any(sides)):
        raise TypeError("give either a task's path, or its background, positives and negatives")

    def learned(path: Path) -> Theory:
        seconds = timedelta(seconds=min(timeout, 1e9))
        return Theory(*_native.induce(path, _inputs.paths(test), noisy, folds, seconds))

    if task is not None:
        return learned(task)
    if bias is None:
        facts = ["".join(f"{one}.\n" for one in side) for side in sides]
        files = {"task.b": background, "task.f": facts[0], "task.n": facts[1]}
    else:
        facts = [f"{sign}({one}).\n" for sign, side in zip(("pos", "neg"), sides, strict=True) for one in side]
        files = {"bk.pl": background, "bias.pl": bias, "exs.pl": "".join(facts)}
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as folder:
        for name, text in files.items():
            with open(os.path.join(folder, name), "w", encoding="utf-8") as file:
                file.write(text)
        return learned(os.path.join(folder, "task") if bias is None else folder)
