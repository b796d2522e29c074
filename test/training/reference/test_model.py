from languagerefer_ros.cli.main import main
from languagerefer_ros.grounding.network import ReferenceModel
from languagerefer_ros.networks.weights import load_network


def test_fine_tuning_starts_from_the_shipped_weights(own):
    arguments = ["--data", f"{own}/data", "--output", f"{own}/tuned", "--steps", "3"]
    assert main(["train", "reference", "--fine-tune", *arguments]) == 0
    shipped, tuned = (load_network(ReferenceModel, "reference", f) for f in (None, own / "tuned"))
    assert 0 < (shipped.gist.weight - tuned.gist.weight).abs().max() < 0.01
