import numpy as np
import pytest
import torch
from torch import nn

from languagerefer_ros.networks.layers import mlp
from languagerefer_ros.training import loop


def trained(folder, crash_at=None):
    torch.manual_seed(0)
    network, losses = nn.Sequential(mlp(16, 32, 1), nn.Dropout(0.1)), []
    network.config = {}

    def objective(model, rng, device):
        if len(losses) == crash_at:
            raise KeyboardInterrupt
        x = torch.tensor(rng.normal(size=(32, 16)), dtype=torch.float32, device=device)
        loss = (model(x) - x[:, :1]).square().mean()
        losses.append(loss.item())
        return loss

    run = loop.Run(folder, folder, loop.CHECKPOINT_EVERY + 50, device="cpu")
    loop.fit("toy", network, objective, lambda: "", run, rate=1e-2, weight_decay=0.01)
    return losses


def test_training_learns_and_a_resumed_run_equals_an_unbroken_one(tmp_path):
    unbroken = trained(tmp_path / "unbroken")
    assert np.mean(unbroken[-20:]) < np.mean(unbroken[:20]) / 3
    with pytest.raises(KeyboardInterrupt):
        trained(tmp_path / "broken", loop.CHECKPOINT_EVERY + 20)
    assert trained(tmp_path / "broken") == unbroken[-50:]
