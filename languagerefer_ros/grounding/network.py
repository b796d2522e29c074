"""The reference model: objects attend to the sentence and to each other, in each of four views.

The names of the layers are the keys of the weights file.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid, pad

from languagerefer_ros.grounding import features
from languagerefer_ros.grounding.inputs import OBJECT, PADDING, Rooms, Sentences
from languagerefer_ros.grounding.text import WIDTH
from languagerefer_ros.networks.layers import MASKED, PairAttention, feed_forward, mlp
from languagerefer_ros.scene.directions import QUARTER_TURN

HEADS = 4
TEXT_LAYERS = 2
PAIR_HIDDEN, PAIR_WIDTH = 48, 24
COMMAND_HIDDEN = 64
DROPOUT = 0.1
WORD_SCALE = 20.0  # brings the entries of a unit word embedding to about unit size
MATCH_SCALE = 3  # does the same for word matches
MOST_MATCH_BIAS = 1.5  # at the start of training, of the head that most seeks an object's name


class Scores(NamedTuple):
    """Logits. A row is one sentence in one view."""

    objects: Tensor  # (rows, objects), against "none of these" at zero
    view: Tensor  # (rows,): the speaker may be facing this way
    named: Tensor  # (batch, objects): it is of the class that the sentence asks for
    anchor: Tensor  # (batch, objects): the sentence uses it as a landmark
    command: Tensor  # (batch,): the sentence picks out a place to go

    def choice(self) -> Tensor:
        """log p(object | view), with "none of these" in the last column."""
        return pad(self.objects, (0, 1)).log_softmax(-1)

    def view_weight(self) -> Tensor:
        """The log weight of each view, equal for all where the view does not matter."""
        return logsigmoid(self.view)


def masking(allowed: Tensor) -> Tensor:
    """What to add to logits so that a softmax ignores all but the `allowed` ones."""
    return torch.where(allowed, 0.0, MASKED)


class WordAttention(nn.Module):
    """Cross-attention from objects to tokens, biased towards tokens that match their labels."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.query, self.key, self.value, self.output = (nn.Linear(width, width) for _ in range(4))
        self.match = nn.Linear(features.MATCH_FEATURES, HEADS, bias=False)
        with torch.no_grad():  # from heads that ignore an object's own name to heads that seek it
            self.match.weight.copy_(torch.linspace(0, MOST_MATCH_BIAS, HEADS)[:, None])

    def forward(
        self, x: Tensor, text: Tensor, mask: Tensor, matches: Tensor, rows: Tensor
    ) -> Tensor:
        """`x` is (rows, objects, width). `rows` says which of the batch each belongs to."""
        # The query is (rows, heads, objects, size), and the others (batch, heads, tokens, size).
        query, key, value = (
            part.unflatten(-1, (HEADS, -1)).transpose(1, 2)
            for part in (self.query(self.norm(x)), self.key(text), self.value(text))
        )
        bias = self.match(matches).permute(0, 3, 1, 2)  # (batch, heads, objects, tokens)
        bias = bias + masking(mask)[:, None, None]
        key, value, bias = (part.index_select(0, rows) for part in (key, value, bias))
        logits = query @ key.mT * query.shape[-1] ** -0.5 + bias  # (rows, heads, objects, tokens)
        attended = (logits.softmax(-1) @ value).transpose(1, 2).flatten(2)  # (rows, objects, width)
        return self.output(attended)


class ReferenceModel(nn.Module):
    def __init__(self, width: int = 128, layers: int = 3) -> None:
        super().__init__()
        self.config = {"width": width, "layers": layers}
        self.in_context = nn.Linear(WIDTH, width)  # of DistilBERT's features
        self.word = nn.Linear(WIDTH, width, bias=False)  # of the word embeddings
        self.text_layers = nn.ModuleList(
            nn.TransformerEncoderLayer(
                width, HEADS, 2 * width, dropout=0.0, batch_first=True, norm_first=True
            )
            for _ in range(TEXT_LAYERS)
        )
        self.text_norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout(DROPOUT)
        self.command = mlp(2 * width, COMMAND_HIDDEN, 1)
        self.label = nn.Linear(2 * WIDTH, width, bias=False)  # of a label's name and last word
        self.gist = nn.Linear(width, width)  # of the [CLS] token, for every object
        self.object = mlp(features.OBJECT_FEATURES + features.MATCH_FEATURES, width, width)
        self.pair = nn.Linear(features.PAIR_FEATURES, PAIR_HIDDEN)
        self.view_pair = nn.Linear(features.VIEW_PAIR_FEATURES, PAIR_HIDDEN, bias=False)
        self.pair_output = nn.Linear(PAIR_HIDDEN, PAIR_WIDTH, bias=False)
        self.place = mlp(features.VIEW_OBJECT_FEATURES, width, width)
        # Each layer has attention to words (read), to objects (relate), and a feed-forward (think).
        self.read = nn.ModuleList(WordAttention(width) for _ in range(layers + 1))
        self.relate = nn.ModuleList(PairAttention(width, HEADS, PAIR_WIDTH) for _ in range(layers))
        self.think = nn.ModuleList(feed_forward(width) for _ in range(layers + 1))
        self.role = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 2))  # named, anchor
        self.score = nn.Sequential(nn.LayerNorm(width), mlp(width, width, 2))  # object, view

    def forward(self, sentences: Sentences, rooms: Rooms, rows: Tensor, views: Tensor) -> Scores:
        """Score sentence and room number `rows[k]` in view `views[k]`, for each k.

        A lone sentence serves every room.
        """
        batch = torch.arange(rooms.boxes.shape[0], device=rows.device)
        text = self._text(sentences).expand(batch.shape[0], -1, -1)  # (batch, tokens, width)
        mask = sentences.mask.expand(batch.shape[0], -1)  # (batch, tokens)
        matches = features.word_matches(rooms, sentences)  # (batch, objects, tokens, features)
        rivals = features.rivalry(rooms)  # (batch, i, j)

        # What does not depend on the view is worked out once a room: (batch, objects, width).
        best_matches = matches.amax(2) * MATCH_SCALE
        measured = torch.cat([features.object_features(rooms, rivals), best_matches], -1)
        labels = rooms.labels @ self.label(rooms.label_vectors.flatten(1) * WORD_SCALE)
        x = self.dropout(labels + self.object(measured)) + self.gist(text[:, :1])
        x = x + self.read[0](x, text, mask, matches, batch)
        x = x + self.think[0](x)
        named, anchor = self.role(x).unbind(-1)  # (batch, objects)

        places, pairs = self._views(rooms, rivals, rows, views)
        x, kinds = x.index_select(0, rows) + places, rooms.kinds[rows]  # (rows, objects, width)
        for layer, relate in enumerate(self.relate, 1):
            x = x + relate(x, pairs, kinds != PADDING)
            x = x + self.read[layer](x, text, mask, matches, rows)
            x = x + self.think[layer](x)
        objects, view_votes = self.score(x).unbind(-1)  # (rows, objects)
        objects = objects + named.index_select(0, rows) + masking(kinds == OBJECT)
        view = (objects.softmax(-1) * view_votes).sum(-1)  # (rows,)

        pooled = (text + masking(mask)[..., None]).amax(1)  # (batch, width)
        command = self.command(torch.cat([text[:, 0], pooled], -1))[:, 0]  # (batch,)
        return Scores(objects, view, named, anchor, command)

    def _text(self, sentences: Sentences) -> Tensor:
        text = self.in_context(sentences.features) + self.word(sentences.words) * WORD_SCALE
        text = self.dropout(text)
        for layer in self.text_layers:
            text = layer(text, src_key_padding_mask=~sentences.mask)
        return self.text_norm(text)

    def _views(
        self, rooms: Rooms, rivals: Tensor, rows: Tensor, views: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Objects (rows, objects, width) and pairs (rows, i, j, PAIR_WIDTH), in their views."""
        boxes, size = features.in_view(rooms.boxes[rows], views), rooms.room_size[rows]
        size = torch.where(views[:, None] % 2 == 0, size, size.flip(-1))
        fronts = rooms.fronts[rows] - views[:, None] * QUARTER_TURN
        places = self.place(features.view_object_features(boxes, size, fronts, rivals[rows]))
        pairs = self.pair(features.pair_features(rooms, rivals)).index_select(0, rows)
        pairs = (pairs + self.view_pair(features.view_pair_features(boxes))).relu()
        return places, self.pair_output(pairs)
