"""The scene and the models that a command's arguments name. Torch loads only if one is needed."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from languagerefer_ros.errors import InputError
from languagerefer_ros.files.posed_frames import is_posed_frames, read_posed_frames
from languagerefer_ros.files.scans import is_scan, load_scan
from languagerefer_ros.files.scene_files import load_scene
from languagerefer_ros.grounding.answer import Answer
from languagerefer_ros.parameters import NODES
from languagerefer_ros.replay.bag import Record, is_bag, open_bag, topic_choices
from languagerefer_ros.scene.objects import Pose2D, Scene

if TYPE_CHECKING:
    from languagerefer_ros.grounding.grounder import Grounder
    from languagerefer_ros.replay.player import Player

NO_SENSOR = (
    "the bag shows no objects: it has no PointCloud2, Detection3DArray or BoundingBox3DArray,"
    " and no colour or `instances` image with depth and camera_info."
)


def model_options(args: Namespace) -> dict[str, Any]:
    """The parameters that the command line overrides."""
    names = ("device", "weights", "distilbert", "model", "instance_field", "extra_names")
    given = {name: getattr(args, name, None) for name in names}
    return {name: value for name, value in given.items() if value not in (None, "auto")}


def load_grounder(args: Namespace) -> Grounder:
    from languagerefer_ros.grounding.grounder import Grounder

    return Grounder.load(
        args.device, weights=args.weights, distilbert=args.distilbert, model=args.model
    )


class Source:
    """The scene that `args.scene` holds or shows, with a label for every object."""

    def __init__(self, args: Namespace) -> None:
        self._args = args
        self._player: Player | None = None
        if is_posed_frames(args.scene):
            scene = self._from_frames()
        elif is_bag(args.scene):
            scene = self._from_bag()
        else:
            scene = self._from_file()
        robot, speaker = (getattr(args, agent, None) for agent in ("robot", "speaker"))
        self.scene = replace(
            scene,
            robot=Pose2D(*robot) if robot else scene.robot,
            speaker=Pose2D(*speaker) if speaker else scene.speaker,
        )

    def finds_more(self, answer: Answer) -> bool:
        """Whether the detector, if it ran, has now added something that this answer lacks."""
        if self._player is None or not self._player.finds_more(answer):
            return False
        self.scene = replace(self.scene, objects=self._player.perception.scene.objects)
        return True

    def _from_frames(self) -> Scene:
        from languagerefer_ros.replay.camera import with_progress
        from languagerefer_ros.replay.frames import frame_records

        frames = read_posed_frames(self._args.scene)
        player = self._new_player(detect=True)
        records = frame_records(frames, player.map_frame)
        return self._watched(player, with_progress(records, len(frames)))

    def _from_bag(self) -> Scene:
        from languagerefer_ros.replay.camera import records_of

        with open_bag(self._args.scene, topic_choices(self._args.topic)) as bag:
            if not bag.shows_objects:
                raise InputError(NO_SENSOR)
            return self._watched(self._new_player(detect=bag.needs_detector), records_of(bag))

    def _new_player(self, *, detect: bool) -> Player:
        from languagerefer_ros.replay.player import Player

        self._player = Player(dict.fromkeys(NODES, model_options(self._args)), detect=detect)
        return self._player

    def _watched(self, player: Player, records: Iterable[Record]) -> Scene:
        scene = player.watch(records)
        if not scene.objects:
            raise InputError(f"{self._args.scene} shows no objects. {player.progress.message}")
        return scene

    def _from_file(self) -> Scene:
        args = self._args
        if is_scan(args.scene):
            scene = load_scan(args.scene, args.instance_field, args.up)
        else:
            scene = load_scene(args.scene)
        if all(item.label for item in scene.objects):
            return scene
        from languagerefer_ros.labeling.labeler import Labeler

        return Labeler.load(args.device, weights=args.weights).label(scene)
