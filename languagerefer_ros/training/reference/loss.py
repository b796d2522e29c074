"""The reference model's loss: the target, the view, the objects' roles, and "is it a command"."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from languagerefer_ros.grounding.network import Scores
from languagerefer_ros.networks.layers import masking
from languagerefer_ros.training.reference.batches import NOT_TRIED, Truth
from languagerefer_ros.training.reference.teachers import consensus

# Where the view is annotated, this share of the target's loss is taken in that view, and the rest
# on the sum over views, which is what the model is used for.
VALID_VIEW_SHARE = 0.7
# Weights beside the target's and the command's, which are one.
VIEW_CHOICE_WEIGHT, VIEW_VALIDITY_WEIGHT = 0.5, 0.25
NAMED_WEIGHT, ANCHOR_WEIGHT = 0.125, 0.06  # for each object
# The weight of the true answer beside the teachers'. People err, and the generator does not.
PEOPLES_ANSWER_WEIGHT, GENERATED_ANSWER_WEIGHT = 0.2, 1.0
PEOPLES_TEMPERATURE = 1.25  # the teachers are too sure of the sentences that they learned from


def answer_loss(scores: Scores, truth: Truth) -> Tensor:
    """Against the true answers: (examples,)."""
    targets, named, anchor = truth.roles.float().unbind(-1)  # each (examples, objects)
    has_view, has_target = truth.has_view.float(), targets.amax(-1)
    wanted = torch.cat([targets, 1 - has_target[:, None]], -1)  # the last is "none of these"
    wanted = wanted / wanted.sum(-1, keepdim=True)

    log_view, log_choice = _by_view(scores, truth)
    marginal = (log_choice + log_view[..., None]).logsumexp(1)  # (examples, objects + 1)
    mixed = marginal.lerp(log_choice[:, 0], VALID_VIEW_SHARE * has_view[:, None])
    target_loss = -(mixed * wanted).sum(-1)

    is_valid = (truth.tried == truth.tried[:, :1]).float()
    validity = _binary(scores.view[truth.tried], is_valid, truth.tried != NOT_TRIED)
    view_loss = VIEW_VALIDITY_WEIGHT * validity - VIEW_CHOICE_WEIGHT * log_view[:, 0]
    sentence_loss = _sentence_loss(scores, truth, named, anchor, truth.is_command.float())
    return target_loss + view_loss * has_target * has_view + sentence_loss


def student_loss(scores: Scores, opinions: Sequence[Scores], truth: Truth, rows: Tensor) -> Tensor:
    """Against the teachers' `opinions`, and the true answers where there are any: (examples,)."""
    taught = consensus(opinions, torch.where(truth.is_peoples, PEOPLES_TEMPERATURE, 1)[rows, None])
    log_view, log_choice = _by_view(scores, truth)
    views, choices = (part.exp() for part in _by_view(taught, truth))
    target_loss = -(views[..., None] * choices * log_choice).sum((1, 2))

    valid = taught.view[truth.tried].sigmoid()
    validity = _binary(scores.view[truth.tried], valid, truth.tried != NOT_TRIED)
    view_loss = VIEW_VALIDITY_WEIGHT * validity - VIEW_CHOICE_WEIGHT * (views * log_view).sum(-1)
    chances = (logits.sigmoid() for logits in (taught.named, taught.anchor, taught.command))
    taught_loss = target_loss + view_loss + _sentence_loss(scores, truth, *chances)

    weight = torch.where(truth.is_peoples, PEOPLES_ANSWER_WEIGHT, GENERATED_ANSWER_WEIGHT)
    weight = weight * truth.has_answer
    return (taught_loss + weight * answer_loss(scores, truth)) / (1 + weight)


def _by_view(scores: Scores, truth: Truth) -> tuple[Tensor, Tensor]:
    """log p(view) over those tried, and log p(object | view): (examples, views, objects + 1)."""
    weights = scores.view_weight().float()[truth.tried] + masking(truth.tried != NOT_TRIED)
    return weights.log_softmax(-1), scores.choice()[truth.tried]


def _sentence_loss(
    scores: Scores, truth: Truth, named: Tensor, anchor: Tensor, is_command: Tensor
) -> Tensor:
    """Of what does not depend on the view."""
    return (
        NAMED_WEIGHT * _binary(scores.named, named, truth.is_object)
        + ANCHOR_WEIGHT * _binary(scores.anchor, anchor, truth.is_object)
        + binary_cross_entropy_with_logits(scores.command, is_command, reduction="none")
    )


def _binary(logits: Tensor, wanted: Tensor, counts: Tensor) -> Tensor:
    """Summed over the columns that count."""
    return (binary_cross_entropy_with_logits(logits, wanted, reduction="none") * counts).sum(-1)
