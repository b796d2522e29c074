import json
import shutil

from languagerefer_ros import (
    Grounder,
    load_scene,
)
from languagerefer_ros.cli.main import main
from languagerefer_ros.grounding.text import distilbert_folder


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
