import json
import shutil

import numpy as np
import pytest

from languagerefer_ros import (
    Grounder,
    load_scene,
)
from languagerefer_ros.cli.main import main
from languagerefer_ros.grounding.text import distilbert_folder
from languagerefer_ros.training.reference.paper import similar_rows


def test_the_papers_model_learns_a_small_set(own):
    """With the first of DistilBERT's layers, so that it takes seconds."""
    bert = shutil.copytree(distilbert_folder(), own / "bert")
    config = json.loads((bert / "config.json").read_bytes())
    (bert / "config.json").write_text(json.dumps(config | {"n_layers": 1}))
    arguments = ["--data", f"{own}/data", "--output", f"{own}/paper", "--distilbert", str(bert)]
    switches = ["--true-labels", "--orientation", "--losses", "class", "mask", "text"]
    assert main(["train", "paper", *arguments, *switches, "--steps", "40", "--batch", "8"]) == 0
    grounder, scene = Grounder.load("cpu", model=own / "paper"), load_scene(own / "lab.yaml")
    names = [item.name for item in scene.objects]
    assert len(set(names)) == 4
    assert [grounder.ground(scene, f"the {name}").target.id for name in names] == names


def test_a_batch_has_similar_lengths_and_favours_none():
    rng, lengths = np.random.default_rng(0), np.arange(100)[::-1]
    batches = lengths[[similar_rows(lengths, 32, rng) for _ in range(2000)]]
    assert np.ptp(batches, axis=1).mean() < 30
    assert np.bincount(batches.ravel()) / batches.size == pytest.approx(0.01, rel=0.2)
