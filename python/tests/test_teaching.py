"""Learning, correcting, saving and pickling."""

import pickle
import shutil
from pathlib import Path

import numpy
import pandas
import pytest
from conftest import LEGEND, PIPEWORK, REVISION_MARK, SHEET, STRAINER, command, counts, places
from PIL import Image

import glyphlog

CORRECTED = {"gate valve": 4, "globe valve": 2, "check valve": 2, "pump": 2, "drain": 3, "strainer": 2}


def test_a_project_learns_the_files_that_the_command_does():
    for folder in ("ours", "theirs"):
        Path(folder).mkdir()
    rows = glyphlog.Project("ours/plant.pl").learn(PIPEWORK, legend=LEGEND)

    assert rows == command("learn", PIPEWORK, "--legend", "675,15,885,305", "-o", "theirs/plant.pl")
    for name in ("plant.pl", "plant.labels.csv"):
        assert Path("ours", name).read_text() == Path("theirs", name).read_text()


def test_saved_rules_are_the_file_that_the_command_learns():
    glyphlog.learn("examples/legend").save("ours.pl")
    command("learn", "examples/legend", "-o", "theirs.pl")

    assert Path("ours.pl").read_text() == Path("theirs.pl").read_text()


def test_learning_on_top_of_rules_leaves_those_as_they_were(plant):
    better = glyphlog.learn(PIPEWORK, rules=plant, boxes={"strainer": STRAINER}, wrong={"drain": REVISION_MARK})

    assert counts(better.spot(PIPEWORK)) == CORRECTED
    assert "strainer" not in plant.classes


def test_pictures_may_be_named_by_a_mapping():
    pictures = {"R": Path("examples/legend/resistor.svg").read_bytes(), "C": ["examples/legend/capacitor.svg"]}
    rules = glyphlog.learn(pictures)

    assert sorted(rules.classes) == ["C", "R"]
    assert counts(rules.spot(SHEET))["R"] == 13


def test_a_table_of_boxes_teaches_on_its_own_files():
    Path("copy.svg").write_text(Path(PIPEWORK).read_text().replace("Cooling", "Chilled"))
    table = pandas.DataFrame(
        [(PIPEWORK, "strainer", *STRAINER), ("copy.svg", "pump", 308, 108, 372, 152)],
        columns=["file", "label", "x0", "y0", "x1", "y1"],
    )
    table.to_csv("boxes.csv", index=False)

    for rules in (glyphlog.learn(boxes=table), glyphlog.learn("boxes.csv")):
        assert counts(rules.spot(PIPEWORK)) == {"strainer": 2, "pump": 3}


def test_boxes_on_an_array_outlive_it(circuit):
    pixels = numpy.asarray(Image.open(SHEET).convert("L"))
    one = {find.label: find for find in circuit.spot(pixels)}
    first = glyphlog.learn(pixels, boxes=[one["resistor"]])
    pickle.loads(pickle.dumps(first)).save("rules.pl")
    project = glyphlog.Project("rules.pl")
    project.learn(SHEET, boxes=[one["opamp"]])

    assert counts(project.spot(pixels)) == {name: counts(circuit.spot(SHEET))[name] for name in ("resistor", "opamp")}


def test_a_mark_changes_one_place_until_it_is_removed(plant):
    plant.save("plant.pl")
    project, before = glyphlog.Project("plant.pl"), plant.spot(PIPEWORK)
    pump = next(find for find in before if find.label == "pump")
    project.mark(wrong=pump)
    project.mark(PIPEWORK, boxes={"riser": (30, 240, 60, 260)}, zones={"West": (0, 0, 200, 500)}, times=3)
    finds = project.spot(PIPEWORK)

    assert (counts(finds)["pump"], counts(finds)["riser"]) == (3, 3)
    assert [(find.source, find.zone) for find in finds if find.label == "riser"] == [("user", "West")]
    assert project.text == plant.text
    project.unmark(PIPEWORK, pump)
    project.remove_class("riser")
    assert places(project.spot(PIPEWORK)) == places(before)


def test_pickled_rules_need_none_of_their_files(plant):
    Path("work").mkdir()
    plant.save("work/plant.pl")
    Path("work/more.pl").write_text("rating(pump, 15).\n")
    with open("work/plant.pl", "a") as file:
        file.write("\n:- consult('more.pl').\n")
    pump = next(find for find in plant.spot(PIPEWORK) if find.label == "pump")
    glyphlog.Project("work/plant.pl").mark(wrong=[pump])
    packed = pickle.dumps(glyphlog.load("work/plant.pl"))
    shutil.rmtree("work")
    rules = pickle.loads(packed)

    assert counts(rules.spot(PIPEWORK))["pump"] == 1
    assert rules.query("rating(pump, Kilowatts)") == [{"Kilowatts": 15}]
    rules.save("again.pl")
    assert glyphlog.load("again.pl").query("rating(_, K)") == [{"K": 15}]


def test_saving_never_drops_an_edit_or_a_mark_unless_it_is_forced(circuit, plant):
    Path("edited.pl").write_text("mine(1).\n")
    plant.save("marked.pl")

    for name in ("edited.pl", "marked.pl"):
        before = Path(name).read_text()
        with pytest.raises(glyphlog.FileError, match="nothing was written"):
            circuit.save(name)
        assert Path(name).read_text() == before
        circuit.save(name, force=True)
        circuit.save(name)
        assert glyphlog.load(name).classes == circuit.classes


def test_rules_that_are_saved_elsewhere_still_learn_from_their_marks(plant):
    Path("deep/er").mkdir(parents=True)
    plant.save("deep/er/plant.pl")
    project = glyphlog.Project("deep/er/plant.pl")
    project.learn(PIPEWORK, boxes={"strainer": STRAINER}, wrong=[REVISION_MARK])

    assert counts(project.spot(PIPEWORK)) == CORRECTED
    assert project.text.count("symbol(pump,") == 1


def test_a_picture_that_cannot_be_used_is_a_warning():
    with pytest.warns(glyphlog.GlyphlogWarning, match=r"gone\.png"):
        rules = glyphlog.learn({"diode": ["examples/legend/diode.svg", "gone.png"]})

    assert rules.classes == ["diode"]
