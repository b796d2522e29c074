"""Sentences with known answers, and the public sets of them."""

from __future__ import annotations

import gzip
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from languagerefer_ros.scene.directions import ALL_VIEWS
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import Pose2D
from languagerefer_ros.training.data.rooms import data_file

PEOPLES_SETS = ("nr3d", "scanrefer")
PUBLIC_SETS = (*PEOPLES_SETS, "sr3d", "sg3d")
_VIEW_WORDS = re.compile(
    r"\b(front|behind|back|right|left|facing|leftmost|rightmost|looking|across)\b", re.IGNORECASE
)
_SIDE = re.compile(r"\b(left|right)(?=\b|most|hand|side)", re.IGNORECASE)


@dataclass(frozen=True)
class Reference:
    """A sentence about a scan. Each of `targets`, which may be none, is right in all `views`."""

    text: str
    scan: str
    kind: str  # the public set, or the kind of a generated sentence
    targets: tuple[int, ...]
    views: tuple[int, ...] = ALL_VIEWS  # quarter turns from +x; empty if not annotated
    anchors: tuple[int, ...] | None = None  # the landmarks; None if not annotated
    rivals: int = 0  # other objects of the target's class, where the set says
    robot: Pose2D | None = None
    speaker: Pose2D | None = None
    renamed: Mapping[str, str] = field(default_factory=dict)  # labels that the room must show
    uses_fronts: bool = False
    strict: bool = False  # without its targets, nothing in the room fits
    absent: bool = False  # nothing in the room fits, though `targets` are of the class named
    needs_colour: bool = False  # which only their colour shows
    command: bool = True
    has_answer: bool = True  # false if nobody knows what it means in this room

    def shown(self, labels: Array) -> Array:
        """A room's labels, as this sentence needs them."""
        return np.array([self.renamed.get(label, label) for label in labels], object)

    @property
    def is_generated(self) -> bool:
        return self.kind not in PUBLIC_SETS

    @property
    def view_dependent(self) -> bool:
        """By ReferIt3D's word list."""
        return bool(_VIEW_WORDS.search(self.text))


def mirrored(reference: Reference) -> Reference:
    """The same reference in the room reflected in its x axis."""

    def reflected(pose: Pose2D | None) -> Pose2D | None:
        return None if pose is None else Pose2D(pose.x, -pose.y, -pose.yaw)

    return replace(
        reference,
        text=_SIDE.sub(
            lambda side: "left" if side[1].lower() == "right" else "right", reference.text
        ),
        views=tuple(-view % len(ALL_VIEWS) for view in reference.views),
        robot=reflected(reference.robot),
        speaker=reflected(reference.speaker),
    )


def load_nr3d(data: Path, split: str, clear: bool | None = None) -> list[Reference]:
    """A `clear` sentence names the class, and its listener got it right. By default, all."""
    table = pd.read_csv(
        data_file(data, "sentences/nr3d.csv.gz"), keep_default_na=False, dtype={"scan_id": str}
    )
    table = table[table.split == split]
    if clear is not None:
        table = table[table.in_paper_set.eq(clear)]
    return [
        Reference(
            row["utterance"],
            row["scan_id"],
            "nr3d",
            (row["target_id"],),
            views=tuple(degrees // 90 for degrees in json.loads(row["view_yaws_deg"] or "[]")),
            rivals=len(json.loads(row["distractor_ids"])),
        )
        for row in table.to_dict("records")
    ]


def load_sr3d(data: Path, split: str) -> list[Reference]:
    table = pd.read_csv(data_file(data, "sentences/sr3d.csv.gz"), dtype={"scan_id": str})
    return [
        Reference(
            row["utterance"],
            row["scan_id"],
            "sr3d",
            (row["target_id"],),
            anchors=tuple(json.loads(row["anchor_ids"])),
            rivals=len(json.loads(row["distractor_ids"])),
            uses_fronts=row["reference_type"] in ("front", "back", "left", "right"),
        )
        for row in table[table.split == split].to_dict("records")
    ]


def load_scanrefer(data: Path, split: str) -> list[Reference]:
    """Its `train` and `dev` sentences have their landmarks annotated."""
    if split == "test":
        table = pd.read_csv(data_file(data, "sentences/scanrefer_test.csv.gz"))
        return [
            _without_view(Reference(text, scan, "scanrefer", (target,)))
            for scan, text, target in zip(
                table.scan_id, table.utterance, table.target_id, strict=True
            )
        ]
    with gzip.open(data_file(data, "sentences/scanrefer_train.json.gz"), "rt") as file:
        rows = [row for row in json.load(file) if row["split"] == split]
    references = []
    for row in rows:
        target = int(row["object_id"])
        reference = Reference(row["description"], row["scene_id"], "scanrefer", (target,))
        if row.get("entities"):  # each is the places of its tokens, and names such as "12_desk"
            ids = {int(name.split("_")[0]) for _, names in row["entities"] for name in names}
            reference = replace(reference, anchors=tuple(sorted(ids - {target})))
        references.append(_without_view(reference))
    return references


def load_sg3d(data: Path, split: str) -> list[Reference]:
    """The first step of each task, since a later one may lean on the steps before it."""
    table = pd.read_csv(data_file(data, "sentences/sg3d_steps.csv.gz"), dtype={"target_ids": str})
    rows = table[(table.split == split) & (table.step == 1)].to_dict("records")
    references = (
        Reference(
            row["text"],
            row["scan_id"],
            "sg3d",
            tuple(map(int, re.findall(r"\d+", row["target_ids"]))),
            rivals=row["same_label"] - 1,
        )
        for row in rows
    )
    return [_without_view(reference) for reference in references]


def _without_view(reference: Reference) -> Reference:
    """In a set without viewpoints, the view of a sentence that depends on one is unknown."""
    return replace(reference, views=()) if reference.view_dependent else reference
