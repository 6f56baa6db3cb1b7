"""Queries and induction."""

from pathlib import Path

import pytest
from conftest import PIPEWORK, command, python

import glyphlog


def test_answers_are_python_values():
    goal = """A = 'Ä b', B is -(7 ** 40), C = [1, [2.5, "x"], []], D = f('A', 1), _Hidden = 1"""

    assert glyphlog.query(goal) == [{"A": "Ä b", "B": -(7**40), "C": [1, [2.5, "x"], []], "D": "f('A',1)"}]
    assert (glyphlog.query("true"), glyphlog.query("fail")) == ([{}], [])


def test_a_goal_sees_files_and_text_and_stops_at_its_limit():
    Path("wires.pl").write_text("wire(a, 4). wire(b, 25).\n")

    assert glyphlog.query("long(W)", load="wires.pl", program="long(W) :- wire(W, L), L > 10.") == [{"W": "b"}]
    assert glyphlog.query("between(1, inf, N)", limit=2) == [{"N": 1}, {"N": 2}]


def test_lists_may_be_nested_without_end():
    program = "nest(0, []) :- !. nest(N, [L]) :- M is N - 1, nest(M, L)."

    assert str(glyphlog.query("nest(100000, L)", program=program)).count("]") == 100_002


def test_what_a_goal_writes_is_shown_even_if_it_then_raises(capsys):
    with pytest.raises(glyphlog.PrologError, match="Did you mean append/3"):
        glyphlog.query("write(before), apend(_, _, _)")

    assert capsys.readouterr().out == "before"


def test_a_goal_asks_about_a_drawing_and_its_symbols(plant):
    circles = glyphlog.query("circle(_, _, R)", PIPEWORK)
    printed = command("query", "circle(_, _, R)", "-d", PIPEWORK)

    assert [row["R"] for row in circles] == [float(row["R"]) for row in printed] != []
    assert len(glyphlog.query("circle(_, _, R)", PIPEWORK, limit=1)) == 1
    assert plant.query("symbol(pump, _)", PIPEWORK, limit=1) == [{}]


@pytest.mark.parametrize("task", ["examples/tasks/meters", "examples/tasks/last"])
def test_a_theory_is_that_of_the_command(task):
    theory = glyphlog.induce(task)

    assert str(theory) == python("-m", "glyphlog", "induce", task).stdout
    assert theory[0].clause in theory.text
    assert theory.scores[0] == {
        "examples": "training",
        "true_positives": 4,
        "false_positives": 0,
        "false_negatives": 0,
        "true_negatives": 3 if "meters" in task else 4,
    }


def test_a_task_may_be_text():
    theory = glyphlog.induce(
        background="red(a). red(b). red(c). round(b). round(c). round(d).",
        bias="head_pred(good, 1). body_pred(red, 1). body_pred(round, 1).",
        positives=["good(b)", "good(c)."],
        negatives=["good(a)", "good(d)"],
        folds=2,
    )

    assert (theory.outcome, [row.positives for row in theory]) == ("proved", [2])
    assert [row.examples for row in theory.scores] == ["training", "cross-validation"]
    assert glyphlog.query("good(X)", program=f"{theory} red(x). red(y). round(y).") == [{"X": "y"}]
