import torch

from languagerefer_ros.grounding.network import Scores
from languagerefer_ros.training.reference.teachers import consensus


def test_the_consensus_has_the_mean_probabilities():
    torch.manual_seed(0)
    shapes = (3, 5), (3,), (2, 5), (2, 5), (2,)
    opinions = [Scores(*(torch.randn(shape) * 3 for shape in shapes)) for _ in range(4)]
    together = consensus(opinions)
    choices = torch.stack([opinion.choice().exp() for opinion in opinions])
    commands = torch.stack([opinion.command.sigmoid() for opinion in opinions])
    torch.testing.assert_close(together.choice().exp(), choices.mean(0))
    torch.testing.assert_close(together.command.sigmoid(), commands.mean(0))
