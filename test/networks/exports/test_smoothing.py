import torch
from torch import nn

from languagerefer_ros.networks.exports.smoothing import smooth


def test_the_outputs_stay_and_an_outlying_channel_shrinks():
    torch.manual_seed(0)
    model = nn.Sequential(nn.Linear(16, 8), nn.GELU(), nn.Linear(8, 4, bias=False))
    typical, other = torch.randn(2, 100, 16) * torch.tensor([100.0] + [1.0] * 15)
    before = model(other)
    smooth(model, model, [typical])
    torch.testing.assert_close(model(other), before, atol=1e-3, rtol=1e-3)
    spread = ((other - model[0].mean) * model[0].gain).std(dim=0)
    assert spread.max() / spread.median() < 30
