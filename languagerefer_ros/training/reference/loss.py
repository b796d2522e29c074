"""The reference model's loss: the target, the view, the objects' roles, and "is it a command"."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from languagerefer_ros.grounding.inputs import OBJECT, PADDING
from languagerefer_ros.grounding.network import Scores
from languagerefer_ros.networks.layers import MASKED, stacked
from languagerefer_ros.scene.directions import ALL_VIEWS
from languagerefer_ros.training.reference.examples import Example

# Where the view is annotated, this share of the target's loss is taken in that view, and the rest
# on the sum over views, which is what the model is used for.
VALID_VIEW_SHARE = 0.7
# Weights beside the target's and the command's, which are one.
VIEW_CHOICE_WEIGHT, VIEW_VALIDITY_WEIGHT = 0.5, 0.25
NAMED_WEIGHT, ANCHOR_WEIGHT = 0.125, 0.06  # for each object


def reference_loss(
    scores: Scores, rows: Tensor, views: Tensor, examples: Sequence[Example]
) -> Tensor:
    """Summed over the examples. Row k of `scores` is example `rows[k]` in view `views[k]`.

    An example's first row is a valid view, if any is known, and its other rows are wrong ones.
    """
    device = rows.device
    # Each of these is (examples, objects).
    targets, named, anchor = stacked([e.roles for e in examples]).to(device).float().unbind(-1)
    is_object = stacked([e.layout.kinds for e in examples], PADDING).to(device) == OBJECT
    # Each of these is (examples,).
    is_command = torch.tensor([e.reference.command for e in examples], device=device).float()
    has_view = torch.tensor([len(e.reference.views) > 0 for e in examples], device=device).float()
    has_target = targets.amax(-1)

    is_valid = torch.cat([rows.new_ones(1), rows.diff()]) > 0  # (rows,): an example's first
    wanted = torch.cat([targets, 1 - has_target[:, None]], -1)  # the last is "none of these"
    wanted = wanted / wanted.sum(-1, keepdim=True)

    def by_view(values: Tensor) -> Tensor:
        """From (rows, ...) to (examples, views, ...), with the views not tried masked."""
        table = values.new_full((len(examples), len(ALL_VIEWS), *values.shape[1:]), MASKED)
        return table.index_put((rows, views), values)

    log_choice = scores.choice()  # (rows, objects + 1)
    log_view = by_view(scores.view_weight()).log_softmax(-1)  # (examples, views)
    marginal = (by_view(log_choice) + log_view[..., None]).logsumexp(1)  # (examples, objects + 1)
    mixed = marginal.lerp(log_choice[is_valid], VALID_VIEW_SHARE * has_view[:, None])
    target_loss = -(mixed * wanted).sum()

    view_counts = has_target * has_view
    view_choice = -(log_view[rows, views][is_valid] * view_counts).sum()
    view_validity = _binary(scores.view, is_valid.float(), view_counts[rows])
    view_loss = VIEW_CHOICE_WEIGHT * view_choice + VIEW_VALIDITY_WEIGHT * view_validity

    named_loss = NAMED_WEIGHT * _binary(scores.named, named, is_object)
    role_loss = named_loss + ANCHOR_WEIGHT * _binary(scores.anchor, anchor, is_object)
    command_loss = _binary(scores.command, is_command, torch.ones_like(is_command))
    return target_loss + view_loss + role_loss + command_loss


def _binary(logits: Tensor, truth: Tensor, weight: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(logits, truth, weight.float(), reduction="sum")
