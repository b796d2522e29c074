import json

import numpy as np
import pytest
import torch

from languagerefer_ros.grid3d import baselines
from languagerefer_ros.grid3d.data_set import SPLITS, DataSet, Sample


@pytest.mark.parametrize("name", ["film", "mac"])
def test_a_baseline_learns_what_needs_both_image_and_question(name):
    """Is there a spot in the channel that the question's second word names?"""
    torch.manual_seed(0)
    model = baselines.MODELS[name](words=4, answers=2, channels=2, width=12)
    optimizer = torch.optim.Adam(model.parameters(), 3e-3)
    for _ in range(150):
        present, asked = torch.randint(2, (16, 2)), torch.randint(2, (32,))
        features, images = torch.zeros(16, 2, 4, 4), torch.arange(32) // 2
        tokens = torch.stack([torch.full_like(asked, 3), asked + 1], 1).view(16, 2, 2)
        features[..., 1, 2] = present * 3.0
        logits = model(features, tokens).flatten(0, 1)
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(logits, present[images, asked]).backward()
        optimizer.step()
    assert (logits.argmax(-1) == present[images, asked]).float().mean() > 0.95


@pytest.mark.parametrize("name", ["film", "mac"])
def test_an_answer_depends_on_neither_padding_nor_the_other_questions(name):
    model = baselines.MODELS[name](words=4, answers=2, channels=2, width=4).eval()
    features = torch.rand(2, 2, 4, 4)
    tokens = torch.tensor([[[3, 1, 0, 0], [3, 2, 1, 1]], [[1, 2, 3, 0], [2, 0, 0, 0]]])
    alone = model(features[1:], torch.tensor([[[1, 2, 3]]]))
    torch.testing.assert_close(model(features, tokens)[1, 0], alone[0, 0])


def test_every_question_is_in_a_group_about_its_own_image():
    rng = np.random.default_rng(0)
    images = rng.integers(30, size=200)
    groups = baselines.grouped_by_image(images, rng)
    assert set(groups.flat) == set(range(200))
    assert (images[groups] == images[groups[:, :1]]).all()


def test_a_run_cut_short_leaves_its_figures_and_is_run_again(tmp_path, monkeypatch):
    samples = [Sample(0, ["say", word], word, "counting") for word in ("one", "two")]
    data = DataSet(tmp_path, {0: tmp_path / "0.png"}, dict.fromkeys(SPLITS, samples))
    setting = baselines.Setting("blind", epochs=3, width=4)

    def interrupt(*_, **__):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("builtins.print", interrupt)  # at the first epoch's line
        baselines.train_baseline(data, setting, tmp_path, "cpu")
    record = json.loads((tmp_path / "blind-all-0.json").read_bytes())
    assert (len(record["val"]), list(record["test"])) == (1, ["counting"])
    assert len(baselines.train_baseline(data, setting, tmp_path, "cpu").val) == 3


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
@pytest.mark.parametrize("name", ["film", "mac"])
def test_a_gpus_half_precision_gives_the_cpus_logits(name):
    model = baselines.MODELS[name](words=4, answers=2, channels=8, width=8).eval()
    features, tokens = torch.rand(2, 8, 4, 4), torch.tensor([[[3, 1, 0]], [[3, 2, 1]]])
    expected = model(features, tokens)
    with torch.autocast("cuda", torch.float16):
        logits = model.cuda()(features.cuda(), tokens.cuda())
    torch.testing.assert_close(logits.float().cpu(), expected, atol=0.02, rtol=0.02)
