import os
import subprocess
import sys

import pytest

from languagerefer_ros import Grounder, Scene
from languagerefer_ros.networks.exports import cache

PROGRAM = """
import sys, torch
from pathlib import Path
from languagerefer_ros.networks.exports.cache import exported
from languagerefer_ros.networks.exports.graph import Graph

class Scale(torch.nn.Module):
    def __init__(self, factor):
        super().__init__()
        self.factor = factor

    def forward(self, x):
        return (x * self.factor,)

def scale(folder):
    module = Scale(float(Path(folder, "factor").read_text()))
    return Graph(module, ([torch.ones(3)], [torch.ones(5)]), [[0]])

def main():
    run = exported(scale, [Path()], [Path("factor")])
    print(run and run(torch.ones(1).numpy())[0].item())
"""


def start(folder):
    command = [
        sys.executable,
        "-c",
        f"import sys; sys.path.append({str(folder)!r}); import toy; toy.main()",
    ]
    environment = os.environ | {"HF_ASSETS_CACHE": str(folder / "assets")}
    return subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True)


def test_two_at_once_share_one_export_which_follows_its_weights(tmp_path):
    (tmp_path / "toy.py").write_text(PROGRAM)
    (tmp_path / "factor").write_text("2")
    assert [p.communicate()[0] for p in [start(tmp_path), start(tmp_path)]] == ["2.0\n"] * 2
    (tmp_path / "factor").write_text("3")
    assert start(tmp_path).communicate()[0] == "3.0\n"
    assert len(list(tmp_path.glob("assets/*/*.onnx"))) == 2


def test_where_nothing_can_be_written_torch_gives_the_same_answers(
    grounder, labelled, tmp_path, monkeypatch
):
    (tmp_path / "home").touch()
    monkeypatch.setattr(cache, "ASSETS", tmp_path / "home" / "assets")
    plain = Grounder.load("cpu")
    assert (grounder.model.engine, plain.model.engine) == ("ONNX Runtime", "torch")
    lone = Scene(labelled.objects[7:8])
    for scene, text in ((labelled, "the chair by the window"), (labelled, "lamp"), (lone, "bed")):
        fast, true = (g.model.believe(scene, text).objects for g in (grounder, plain))
        assert fast == pytest.approx(true, abs=0.06)  # int8 moves a close contest
