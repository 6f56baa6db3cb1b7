"""Learns drawing symbols from a legend as Horn clauses, and finds them on sheets.

import glyphlog

rules = glyphlog.learn("examples/legend")
for find in rules.spot("examples/sheet.png"):
    print(find.label, find.box, find.sure)
"""

from . import _native
from ._inputs import Drawing, Reading
from ._logic import induce, query
from ._messages import (
    ClassError,
    DrawingError,
    Error,
    FileError,
    GlyphlogWarning,
    LearningError,
    MarkError,
    PrologError,
)
from ._results import Explanation, Find, Finds, Net, Nets, Port, Row, Theory
from ._rules import Project, Rules, learn, load, parse

__version__ = _native.VERSION
__all__ = [
    "ClassError",
    "Drawing",
    "DrawingError",
    "Error",
    "Explanation",
    "FileError",
    "Find",
    "Finds",
    "GlyphlogWarning",
    "LearningError",
    "MarkError",
    "Net",
    "Nets",
    "Port",
    "Project",
    "PrologError",
    "Reading",
    "Row",
    "Rules",
    "Theory",
    "induce",
    "learn",
    "load",
    "parse",
    "query",
    "set_threads",
]


def set_threads(count: int | None) -> None:
    """Sets how many threads each call works on. None is one for each core. Results are the same for any number."""
    if count is not None and not 1 <= count < 1 << 16:
        raise ValueError(f"count is {count}, but must be None or from 1 to 65535")
    _native.set_threads(count or 0)
