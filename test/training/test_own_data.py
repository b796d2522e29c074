"""From a user's scenes and sentences to a data folder, and from there to trained models."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
from builders import thing

from languagerefer_ros import (
    Grounder,
    InputError,
    Labeler,
    ModelError,
    Scene,
    load_scene,
    save_scene,
)
from languagerefer_ros.cli.main import main
from languagerefer_ros.grounding.network import ReferenceModel
from languagerefer_ros.grounding.text import distilbert_folder
from languagerefer_ros.networks.weights import load_network
from languagerefer_ros.training.data.tables import read_table

NAMES = ("chair", "table", "bed", "lamp")
TABLE = 'scan_id,utterance,target_id\nlab,"the chair, please",7\n'


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("own"), np.random.default_rng(0)
    rows = ["scan_id,utterance,target_id"]
    for scan in ("lab", "hall", "shop"):
        objects = [thing(name, *rng.uniform(-3, 3, 2)) for name in NAMES]
        save_scene(Scene(objects), folder / f"{scan}.yaml")
        rows += [f"{scan},the {name},{name}" for name in NAMES]
    (folder / "said.csv").write_text("\n".join(rows))
    assert (
        main(["prepare", str(folder), "--sentences", f"{folder}/said.csv", "-o", f"{folder}/data"])
        == 0
    )
    return folder


def test_fine_tuning_starts_from_the_shipped_weights(own):
    arguments = ["--data", f"{own}/data", "--output", f"{own}/tuned", "--steps", "3"]
    assert main(["train", "reference", "--fine-tune", *arguments]) == 0
    shipped, tuned = (load_network(ReferenceModel, "reference", f) for f in (None, own / "tuned"))
    assert 0 < (shipped.gist.weight - tuned.gist.weight).abs().max() < 0.01


def test_the_labeler_names_what_its_data_lacks(own, capsys):
    arguments = ["--data", f"{own}/data", "--output", f"{own}/labeler", "--steps", "2"]
    assert main(["train", "shape", *arguments]) == 2
    assert "needs points" in capsys.readouterr().err
    assert main(["train", "context", *arguments]) == 0
    with pytest.raises(ModelError, match="different classes"):
        Labeler.load(weights=own / "labeler")


def test_the_papers_model_learns_a_small_set(own):
    """With the first of DistilBERT's layers, so that it takes seconds."""
    bert = shutil.copytree(distilbert_folder(), own / "bert")
    config = json.loads((bert / "config.json").read_bytes())
    (bert / "config.json").write_text(json.dumps(config | {"n_layers": 1}))
    arguments = ["--data", f"{own}/data", "--output", f"{own}/paper", "--distilbert", str(bert)]
    switches = ["--true-labels", "--orientation", "--losses", "class", "mask", "text"]
    assert main(["train", "paper", *arguments, *switches, "--steps", "40", "--batch", "8"]) == 0
    grounder, scene = Grounder.load("cpu", model=own / "paper"), load_scene(own / "lab.yaml")
    assert [grounder.ground(scene, f"the {name}").target.id for name in NAMES] == list(NAMES)


def test_scannets_own_layout(data, tmp_path):
    arguments = ["--nr3d", f"{data}/formats/nr3d_official_sample.csv", "-o", str(tmp_path)]
    assert main(["prepare", f"{data}/formats/scannet", *arguments]) == 0
    made, known = (
        pd.read_parquet(folder / "scannet/objects.parquet") for folder in (tmp_path, data)
    )
    known = known[known.scan_id == "scene0000_00"].reset_index()
    assert list(made.label) == list(known.label)
    assert (made.label_110 == known.label_110.replace("otherprop", "object")).mean() > 0.9
    assert np.abs(made[["sx", "sy", "sz"]] - known[["sx", "sy", "sz"]]).median().max() < 0.02
    assert main(["prepare", f"{data}/formats/scannet", *arguments]) == 2  # nothing is overwritten


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        "My sentences\n\nScan ID;UTTERANCE;Target_id\n;;\n lab ;the chair, please;7\n\n",
        "target_id\tscan_id\tutterance\n7\tlab\tthe chair, please",
    ],
)
def test_tables_as_people_save_them(tmp_path, text):
    (tmp_path / "t.csv").write_bytes(text.encode())
    ((_, row),) = read_table(tmp_path / "t.csv", ("scan_id", "utterance", "target_id"))
    assert row == {"scan_id": "lab", "utterance": "the chair, please", "target_id": "7"}


def test_an_unquoted_comma_names_its_line(tmp_path):
    (tmp_path / "t.csv").write_text(TABLE.replace('"', ""))
    with pytest.raises(InputError, match="line 2: 4 cells"):
        read_table(tmp_path / "t.csv", ("scan_id",))
