import pytest

from languagerefer_ros import (
    Labeler,
    ModelError,
)
from languagerefer_ros.cli.main import main


def test_the_labeler_names_what_its_data_lacks(own, capsys):
    arguments = ["--data", f"{own}/data", "--output", f"{own}/labeler", "--steps", "2"]
    assert main(["train", "shape", *arguments]) == 2
    assert "needs points" in capsys.readouterr().err
    assert main(["train", "context", *arguments]) == 0
    with pytest.raises(ModelError, match="different classes"):
        Labeler.load(weights=own / "labeler")
