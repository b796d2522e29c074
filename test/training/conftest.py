import numpy as np
import pytest
from builders import thing

from languagerefer_ros import (
    Scene,
    save_scene,
)
from languagerefer_ros.cli.main import main

NAMES = ("chair", "table", "bed", "lamp")


@pytest.fixture(scope="session")
def own(tmp_path_factory):
    """A folder with a user's scenes, and in `data` what `prepare` makes of them."""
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
