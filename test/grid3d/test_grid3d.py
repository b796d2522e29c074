import json
import math
import zipfile
from collections import Counter, defaultdict
from itertools import combinations

import numpy as np
import pytest
import trimesh
from PIL import Image
from transformers import ResNetConfig, ResNetModel

from languagerefer_ros import InputError, Scene, SceneObject
from languagerefer_ros.dialogue.asking import ask
from languagerefer_ros.grid3d import baselines, generator, programs
from languagerefer_ros.grid3d.data_set import DataSet
from languagerefer_ros.grid3d.kinds import KINDS, RADIUS
from languagerefer_ros.grid3d.layout import placements
from languagerefer_ros.language.questions import Task


@pytest.fixture(scope="module")
def furniture(tmp_path_factory):
    """A catalogue in Sweet Home 3D's format, in which every kind is a box."""
    folder = tmp_path_factory.mktemp("furniture")
    entry = {
        "name": "Box",
        "creator": "A test",
        "model": "/box.obj",
        "width": 50,
        "depth": 80,
        "height": 60,
    }
    lines = [
        f"{key}#{number}={value}"
        for number, name in enumerate(KINDS.values())
        for key, value in (entry | {"id": name}).items()
    ]
    with zipfile.ZipFile(folder / "boxes.sh3f", "w") as archive:
        archive.writestr("PluginFurnitureCatalog.properties", "\n".join(lines))
        archive.writestr("box.obj", trimesh.creation.box().export(file_type="obj"))
    return folder


@pytest.fixture(scope="module")
def scenes():
    rng = np.random.default_rng(0)
    return {index: placements(2 + index % 4, rng) for index in range(120)}


@pytest.fixture(scope="module")
def samples(scenes):
    return programs.samples(scenes, np.random.default_rng(0))


def test_objects_do_not_overlap(scenes):
    pairs = [pair for scene in scenes.values() for pair in combinations(scene, 2)]
    assert min(math.dist((a.x, a.y), (b.x, b.y)) for a, b in pairs) > 2 * RADIUS


def test_the_papers_shares_with_uniform_answers(samples):
    answers = defaultdict(Counter)
    for sample in samples:
        answers[Task(sample.task)][sample.answer] += 1
    assert [len(answers[task]) for task in Task] == [2, 4, 28, 8, 5, 2]
    for task, counts in answers.items():
        assert len(set(counts.values())) == 1
        assert counts.total() / len(samples) == pytest.approx(programs.SHARES[task], abs=0.005)


def test_from_the_true_scene_the_text_gives_the_programs_answer(grounder, scenes, samples):
    for sample in samples[::3]:
        objects = [
            SceneObject(p.kind, (p.x, p.y, 0.5), (1, 1, 1), label=p.kind, front_yaw=p.yaw)
            for p in scenes[sample.img_idx]
        ]
        assert ask(Scene(objects), " ".join(sample.question), grounder).value == sample.answer, (
            sample
        )


@pytest.fixture
def tiny_resnet(tmp_path):
    config = ResNetConfig(embedding_size=4, hidden_sizes=[4] * 4, depths=[1] * 4)
    ResNetModel(config).save_pretrained(tmp_path / "resnet")
    return tmp_path / "resnet"


def test_a_resumed_data_set_equals_an_unbroken_one(furniture, tiny_resnet, tmp_path):
    whole, resumed = tmp_path / "whole", tmp_path / "resumed"
    for folder, count, workers in ((whole, 10, 2), (resumed, 4, 1), (resumed, 10, 1)):
        generator.generate(folder, count, 3, furniture, workers)
    for name in ("questions.json", "images/9.png"):
        assert (whole / name).read_bytes() == (resumed / name).read_bytes()
    data = DataSet.read(whole)
    assert [len({s.img_idx for s in samples}) for samples in data.splits.values()] == [8, 1, 1]
    assert Image.open(data.images[0]).size == (480, 320)
    for points, true in zip(
        generator.clouds(whole, 0), generator.true_scene(whole, 0), strict=True
    ):
        assert np.hypot(*(points[:, :2] - (true.x, true.y)).T).max() < RADIUS + 0.02
    with pytest.raises(InputError, match="seed 3"):
        generator.generate(whole, 10, 4, furniture, 1)
    history = baselines.train_baseline(
        data, baselines.Setting("blind", epochs=2, width=8), tmp_path, "cpu"
    )
    assert json.loads((tmp_path / "blind-all-0.json").read_bytes())["test"] == history.test
    for model in ("film", "mac"):
        setting = baselines.Setting(model, epochs=1, width=4, resnet=str(tiny_resnet), batch=50)
        assert (
            baselines.train_baseline(data, setting, tmp_path, "cpu").test.keys()
            == history.test.keys()
        )
