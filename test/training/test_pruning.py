import torch
from torch import nn

from languagerefer_ros.grounding.distilbert import WIDTH, FeedForward
from languagerefer_ros.training.pruning import NO_PADDING, pruned


@torch.no_grad()
def test_a_neuron_stands_in_for_its_twin_and_a_silent_one_goes():
    torch.manual_seed(0)
    widen, narrow = nn.Linear(WIDTH, 4), nn.Linear(4, WIDTH)
    widen.weight[1], widen.bias[1] = widen.weight[0], widen.bias[0]
    narrow.weight[:, 2] = 0.0
    sublayer, x = FeedForward([widen], narrow, nn.Identity()), torch.randn(50, 10, WIDTH)
    whole = sublayer(x, NO_PADDING)

    neurons, output = pruned(sublayer, 2, [x], [whole])
    sublayer.keep(neurons, output)

    assert neurons in ([0, 3], [1, 3])
    assert (sublayer(x, NO_PADDING) - whole).norm() < 0.05 * (whole - x).norm()
