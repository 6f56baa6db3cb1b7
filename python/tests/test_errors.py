"""Bad input raises an exception of the right type, which names the cause."""

import numpy
import pytest
from conftest import PIPEWORK

import glyphlog
from glyphlog import ClassError, DrawingError, FileError, LearningError, MarkError, PrologError

BLANK = numpy.full((50, 50), 255, numpy.uint8)
BROKEN = [(0, 0), (100, numpy.nan), (50, 80)]


@pytest.mark.parametrize(
    ("error", "cause", "call"),
    [
        (DrawingError, "gone.png", lambda rules: rules.spot("gone.png")),
        (DrawingError, "this is not", lambda rules: rules.spot(b"no picture")),
        (DrawingError, "page 3", lambda rules: rules.spot(PIPEWORK, page=3)),
        (DrawingError, "off the page", lambda rules: rules.explain(PIPEWORK, (-5, 5))),
        (ClassError, "the classes are", lambda rules: rules.explain(PIPEWORK, (5, 5), label="tank")),
        (ClassError, "tank", lambda rules: glyphlog.learn(PIPEWORK, wrong={"tank": (1, 1, 9, 9)})),
        (MarkError, "pipework.svg", lambda rules: glyphlog.learn(PIPEWORK, boxes={"a": (2000, 0, 2100, 90)})),
        (MarkError, "name", lambda rules: glyphlog.learn(PIPEWORK, boxes=[(215, 112, 275, 148)])),
        (MarkError, "not a number", lambda rules: glyphlog.Project("a.pl").mark(PIPEWORK, zones={"a": BROKEN})),
        (ClassError, "one line", lambda rules: glyphlog.learn({"a\nb": PIPEWORK})),
        (LearningError, "^rules: ", lambda rules: glyphlog.learn({"blank": BLANK})),
        (FileError, "gone.pl", lambda rules: glyphlog.load("gone.pl")),
        (FileError, "gone", lambda rules: rules.save("examples/sheet.png/gone.pl")),
        (FileError, "damaged", lambda rules: glyphlog.Rules(b"junk").classes),
        (PrologError, "rules:2:", lambda rules: glyphlog.parse("a.\nb :- .")),
        (PrologError, "symbol/2", lambda rules: glyphlog.parse("a.").spot(PIPEWORK)),
        (PrologError, "give one", lambda rules: glyphlog.query("circle(C, R)")),
        (PrologError, "halt", lambda rules: glyphlog.query("halt")),
        (PrologError, "gone", lambda rules: glyphlog.induce("gone")),
        (TypeError, "not int", lambda rules: rules.spot(7)),
        (TypeError, "colors", lambda rules: rules.spot(PIPEWORK, colors="red")),
        (ValueError, "the colours are", lambda rules: rules.spot(PIPEWORK, colours="mauve")),
        (ValueError, "count from 1", lambda rules: rules.spot(PIPEWORK, page=0)),
        (ValueError, "shape", lambda rules: rules.spot(numpy.zeros((3, 40, 40)))),
        (ValueError, "nan", lambda rules: rules.spot(numpy.full((40, 40), numpy.nan))),
        (ValueError, "four numbers", lambda rules: glyphlog.learn(PIPEWORK, boxes={"a": (1, 2, 3)})),
        (ValueError, "four numbers", lambda rules: glyphlog.learn(PIPEWORK, boxes={"a": (1, 2, 3, numpy.nan)})),
    ],
)
def test_bad_input_is_named(plant, error, cause, call):
    with pytest.raises(error, match=cause):
        call(plant)
