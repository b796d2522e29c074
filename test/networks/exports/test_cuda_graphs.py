"""What CUDA graphs need of the models can be checked on a CPU. The graphs themselves cannot."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from languagerefer_ros import Grounder, Pose2D
from languagerefer_ros.grounding import graphs
from languagerefer_ros.networks.exports.cuda_graphs import CudaGraphs, few_lengths
from languagerefer_ros.networks.exports.packing import Packed
from languagerefer_ros.networks.exports.runtime import Session
from languagerefer_ros.networks.weights import SHIPPED

TEXTS = ("lamp", "the chair by the window", "facing the bed, go to the nightstand on your left")
on_a_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")


def test_padding_changes_no_answer(grounder, labelled, monkeypatch):
    exact = [grounder.model.believe(labelled, text).objects for text in TEXTS]
    monkeypatch.setattr(Session, "length_for", staticmethod(few_lengths))
    for text, chances in zip(TEXTS, exact, strict=True):
        assert grounder.model.believe(labelled, text).objects == pytest.approx(chances, abs=0.06)


def test_the_reference_model_never_reads_a_value_back():
    graph = graphs.reference(str(SHIPPED))
    inputs = [tensor.to("meta") for tensor in graph.examples[1]]  # these hold no values to read
    with torch.inference_mode():
        assert graph.module.to("meta")(*inputs)[0].shape == (4, 23)


def test_packed_tensors_of_any_kind_go_there_and_back():
    tensors = [torch.tensor([True, False, True]), torch.randn(5, 70), torch.arange(3)]
    packed = Packed(tensors, torch.device("cuda" if torch.cuda.is_available() else "cpu"))
    for array, tensor in zip(packed.arrays, tensors, strict=True):
        array[...] = tensor.numpy()
    packed.upload()
    assert all(map(torch.equal, (part.cpu() for part in packed.tensors), tensors))
    packed.tensors[2].add_(1)
    packed.download()
    assert packed.arrays[2].tolist() == [1, 2, 3]


@on_a_gpu
def test_a_graph_follows_its_inputs():
    engine = CudaGraphs(torch.nn.AdaptiveMaxPool1d(1, return_indices=True), torch.device("cuda"))
    for place in range(4):
        assert engine(np.eye(4, dtype=np.float32)[[place]])[1].item() == place
    assert engine.name == "CUDA graphs"


@on_a_gpu
def test_a_gpu_gives_the_cpus_answers(grounder, labelled, caplog):
    gpu = Grounder.load("cuda")
    for turn, text in enumerate(TEXTS * 2):
        scene = replace(labelled, robot=Pose2D(labelled.robot.x, labelled.robot.y, turn))
        ours, theirs = (g.model.believe(scene, text).objects for g in (grounder, gpu))
        assert theirs == pytest.approx(ours, abs=0.05)
        assert type(gpu.read(text)) is type(grounder.read(text))
    assert gpu.model.engine == "CUDA graphs"
    assert "no CUDA graph" not in caplog.text
