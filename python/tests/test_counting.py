"""Spotting, proofs and nets, from paths, bytes and pixels."""

import pickle
import xml.etree.ElementTree as xml
from pathlib import Path

import numpy
import pandas
import pytest
from conftest import PIPEWORK, SHEET, command, counts, places
from PIL import Image

import glyphlog


def test_finds_are_the_rows_of_the_command(circuit):
    circuit.save("rules.pl")
    finds = circuit.spot(SHEET)

    assert finds == command("spot", "rules.pl", SHEET)
    assert finds.totals == command("spot", "rules.pl", SHEET, "--totals")
    assert (len(finds), counts(finds)["resistor"]) == (47, 13)
    assert list(finds[0]) == list(glyphlog.Find.__annotations__)


def test_nets_are_the_rows_of_the_command(circuit):
    circuit.save("rules.pl")
    nets = circuit.nets(SHEET)

    assert nets == command("nets", "rules.pl", SHEET)
    assert list(nets[0]) == list(glyphlog.Net.__annotations__)
    assert list(nets[0].ports[0]) == list(glyphlog.Port.__annotations__)


def test_a_proof_is_that_of_the_command(plant):
    plant.save("plant.pl")
    pump = next(find for find in plant.spot(PIPEWORK) if find.label == "pump" and find.box[1] < 200)
    proof = plant.explain(PIPEWORK, (340, 130))

    assert proof == command("explain", "plant.pl", PIPEWORK, "--at", "340,130") != []
    assert "pump" in str(proof) and str(plant.explain(PIPEWORK, pump)) == str(proof)
    assert "gate valve" in str(plant.explain(PIPEWORK, (340, 250), label="Gate Valve"))


@pytest.mark.parametrize(
    "form",
    [
        lambda picture: Path(SHEET).read_bytes(),
        lambda picture: picture.convert("P"),
        lambda picture: numpy.asarray(picture),
        lambda picture: numpy.asarray(picture.convert("RGB"))[:, :, ::-1],
        lambda picture: numpy.asarray(picture.convert("RGBA")),
        lambda picture: numpy.asfortranarray(numpy.asarray(picture) / 255),
        lambda picture: numpy.asarray(picture).astype(">u2") * 257,
    ],
    ids=["bytes", "palette", "grey", "reversed channels", "alpha", "floats by column", "16 bits"],
)
def test_bytes_and_pixels_give_the_finds_of_the_file(circuit, form):
    assert places(circuit.spot(form(Image.open(SHEET).convert("L")))) == places(circuit.spot(SHEET))


def test_the_bytes_of_a_vector_file_are_known_by_their_content(plant):
    # The marks follow the content too, so the legend is still left out.
    assert places(plant.spot(Path(PIPEWORK).read_bytes())) == places(plant.spot(PIPEWORK))


def test_pages_and_regions_choose_what_is_counted(circuit):
    picture = Image.open(SHEET).convert("L")
    Image.new("L", (300, 200), 255).save("set.tif", save_all=True, append_images=[picture])
    left = circuit.spot(SHEET, region=(0, 0, picture.width / 2, picture.height))

    assert [find.page for find in circuit.spot("set.tif")] == [2] * 47
    assert circuit.spot("set.tif", page=1) == []
    assert 0 < len(left) < 47 and all(find.box[0] < picture.width / 2 for find in left)


def test_a_batch_keeps_its_order_and_may_outlive_a_bad_sheet(plant):
    Path("set").mkdir()
    for name in "cab":
        Path(f"set/{name}.svg").write_bytes(Path(PIPEWORK).read_bytes())
    Path("set/bad.png").write_text("no picture")

    with pytest.raises(glyphlog.DrawingError, match=r"bad\.png"):
        plant.spot("set")
    with pytest.warns(glyphlog.GlyphlogWarning, match=r"bad\.png") as warned:
        finds = plant.spot("set", errors="warn")
    assert [Path(find.file).stem for find in finds if find.label == "pump"] == list("aabbcc")
    assert warned[0].filename == __file__


def test_pandas_and_pickle_take_the_rows(plant):
    finds = plant.spot(PIPEWORK)
    table = pandas.DataFrame(finds)

    assert table.groupby("label").size().to_dict() == counts(finds)
    assert (table.score.dtype, table.sure.dtype) == (float, bool)
    assert pickle.loads(pickle.dumps(finds))[0].label == finds[0].label


def test_a_notebook_draws_finds_and_rules_and_keeps_names_as_text(plant):
    plant.save("plant.pl")
    project = glyphlog.Project("plant.pl")
    project.rename_class("pump", '"><script>')
    finds = project.spot(PIPEWORK)

    assert '"><script>' in "".join(xml.fromstring(finds.svg()).itertext())
    for shown in (finds, project.nets(PIPEWORK), project.explain(PIPEWORK, (340, 130))):
        assert "<img" in shown._repr_html_() and "<script>" not in shown._repr_html_()
    assert "gate valve" in project._repr_html_() and "<script>" not in project._repr_html_()
