"""The first stage: clouds, boxes and transforms in; labelled objects in the map frame out."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from languagerefer_ros.errors import InputError
from languagerefer_ros.files.scene_files import load_scene
from languagerefer_ros.labeling.incremental import IncrementalLabeler
from languagerefer_ros.labeling.labeler import Labeler
from languagerefer_ros.memory.box_matching import sightings
from languagerefer_ros.memory.loop_closure import is_in_doubt
from languagerefer_ros.memory.map_check import MapCheck
from languagerefer_ros.memory.scene_memory import SceneMemory, is_passer_by
from languagerefer_ros.memory.sighting import View
from languagerefer_ros.messages.basics import frame_name, seconds, stamp_and_frame
from languagerefer_ros.messages.boxes import read_detections
from languagerefer_ros.messages.clouds import read_cloud
from languagerefer_ros.messages.maps import LatestMap
from languagerefer_ros.messages.transforms import TransformBuffer, TransformError
from languagerefer_ros.parameters import LabelerParameters
from languagerefer_ros.pipeline.pairing import MOST_WAITING, Frame, Pairing
from languagerefer_ros.pipeline.plausibility import refuse_implausible
from languagerefer_ros.pipeline.progress import NO_INPUT, NO_OBJECTS, READY, WORKING, Progress
from languagerefer_ros.scene import rigid
from languagerefer_ros.scene.geometry import Array, evenly
from languagerefer_ros.scene.lessons import Lesson
from languagerefer_ros.scene.objects import Scene, SceneObject
from languagerefer_ros.scene.places import Room, Spot

DEPTH_POINTS = 20_000
BACKGROUND_SHARE = 0.05  # of a cloud's points; with so many in no object, it shows all surfaces
IDLE = 1.5  # seconds without a view, after which the labeler catches up with every change
MAP_HAS_JUMPED = (
    "The map has jumped, as when a loop is closed. I ask before driving to an object that I have"
    " not seen since."
)
MAP_HAS_CHANGED = (
    "The map has probably changed: many remembered objects in view were missing. I ask before"
    " driving to one that I have not seen since. Check the localisation, or call clear_scene."
)


class Perception:
    def __init__(
        self, parameters: LabelerParameters, labeler: Labeler, transforms: TransformBuffer
    ) -> None:
        self._parameters, self._transforms = parameters, transforms
        self._labeler = IncrementalLabeler(labeler)
        self._pairing = Pairing(parameters.instance_field, parameters.stamp_tolerance)
        self._frames: list[Frame] = []  # waiting for their transforms
        self._floor_z: float | None = None
        self._problems: list[str] = []
        self._seen_any = False
        self._last_view = -math.inf  # when it was taken in
        self._places = Scene([])  # the rooms and spots that a person has named
        self._map_check = MapCheck()
        self.memory = SceneMemory(parameters.max_objects)
        self.map = LatestMap(parameters.map_frame)
        self.scene = Scene([])
        self.add_cloud, self.add_boxes = self._pairing.add_cloud, self._pairing.add_boxes
        if parameters.scene_file:
            self.reset(load_scene(parameters.scene_file))

    @property
    def progress(self) -> Progress:
        if problems := " ".join(filter(None, [*self._problems, self._pairing.problem()])):
            return Progress.problem(problems)
        if any(item.unconfirmed for item in self.scene.objects):
            has_jumped = any(map(is_in_doubt, self.memory.tracks.values()))
            return Progress.problem(MAP_HAS_JUMPED if has_jumped else MAP_HAS_CHANGED)
        if self.scene.objects:
            return READY
        if self._frames or self._pairing.waiting:
            return WORKING
        return NO_OBJECTS if self._seen_any else NO_INPUT

    @property
    def has_heard(self) -> bool:
        return self._pairing.has_heard

    @property
    def map_has_changed(self) -> bool:
        return self._map_check.has_changed

    def scene_to_store(self) -> Scene:
        """With the user's own objects exactly as the user gave them, and without passers-by."""
        tracks = self.memory.tracks
        objects = [tracks[item.id].pinned or item for item in self.scene.objects]
        lasting = [item for item in objects if not is_passer_by(item)]
        return replace(self.scene, objects=self._marked(lasting))

    def reset(self, scene: Scene) -> None:
        """Replace all that is remembered."""
        self.memory.reset(scene.objects)
        self._map_check = MapCheck([item for item in scene.objects if not is_passer_by(item)])
        self._floor_z = scene.floor_z
        self.set_places(scene.rooms, scene.spots)

    def edit(self, objects: Sequence[SceneObject], removed: Iterable[str]) -> None:
        """Take the objects that a person has added or changed, and drop those removed."""
        self.memory.edit(objects, removed)
        for item in objects:
            if not item.unconfirmed:
                self._map_check.release(item.id)
        self._update()

    def set_places(self, rooms: Sequence[Room], spots: Sequence[Spot]) -> None:
        self._places = Scene([], rooms=rooms, spots=spots)
        self._update()

    def learn(self, lesson: Lesson) -> None:
        taught = lesson.applied_to(self.scene)
        self.set_places(taught.rooms, taught.spots)
        self.edit(lesson.objects, ())

    def add_found(self, objects: Sequence[SceneObject]) -> None:
        """Believe boxes that were voted on elsewhere. A known object takes their labels."""
        for item in objects:
            self.memory.add_found(item)
        self._update()

    def step(self, now: float) -> None:
        """Take in the newest view of each sensor that is ready."""
        frames, self._frames = (self._frames + self._pairing.take(now))[-2 * MOST_WAITING :], []
        views: list[View] = []
        problems: list[str] = []
        served, decided = set(), False
        for frame in reversed(frames):
            source = frame.header.frame_id, frame.cloud is None
            if source in served:
                continue
            try:
                view, noticed = self._view(frame)
                views.insert(0, view)
                served.add(source)
            except InputError as error:
                if (
                    isinstance(error, TransformError)
                    and now - frame.arrived < self._parameters.transform_wait
                ):
                    self._frames.insert(0, frame)
                    if len(frames) < 2 * MOST_WAITING:
                        continue
                noticed = [str(error)]
            problems, decided = problems or noticed, True
        self._problems = problems if decided else self._problems
        for view in views:
            self._map_check.observe(view, self.scene.objects)
            self.memory.add(view)
            self._seen_any = True
            if view.base is not None:
                self._floor_z = round(float(view.base[2, 3]), 2)
        if views:
            self._last_view = now
            self._update()
        elif now - self._last_view >= IDLE and (self._follow_map() or self._labeler.is_behind):
            self._update(catch_up=True)

    def _follow_map(self) -> bool:
        """Whether the map has jumped. It may do so while the detector is silent."""
        base, odometry = self._pose(self._parameters.base_frame, None), self._odometry(None)
        return (
            base is not None
            and odometry is not None
            and self.memory.follow_odometry(odometry, base)
        )

    def _marked(self, objects: Sequence[SceneObject]) -> list[SceneObject]:
        """The objects, `unconfirmed` where their place is in doubt."""
        displaced = {track.id for track in self.memory.tracks.values() if is_in_doubt(track)}
        return [
            replace(item, unconfirmed=True) if item.id in displaced else item
            for item in self._map_check.marked(objects)
        ]

    def _update(self, *, catch_up: bool = False) -> None:
        grid = None
        with contextlib.suppress(InputError):  # the navigator reports a bad map
            grid = self.map.get(self._transforms)
        tracks = list(self.memory.tracks.values())
        objects = self._labeler.label(tracks, self._floor_z, grid, catch_up=catch_up)
        scene = replace(self._places, objects=self._marked(objects), floor_z=self._floor_z)
        self.scene = self.scene if scene == self.scene else scene

    def _view(self, frame: Frame) -> tuple[View, list[str]]:
        parameters = self._parameters
        cloud_to_map, boxes_to_map = (
            self._to_map(frame.cloud, "cloud"),
            self._to_map(frame.boxes, "box array"),
        )
        cloud = None if frame.cloud is None else read_cloud(frame.cloud, parameters.instance_field)
        detections, problems = (
            ([], [])
            if frame.boxes is None
            else read_detections(frame.boxes, parameters.class_names)
        )
        if cloud is not None and not len(cloud.points) and not detections:
            raise InputError("The cloud is empty: it has no finite point.")
        found, more = sightings(cloud, cloud_to_map, detections, boxes_to_map)
        stamp, name = seconds(frame.header.stamp), frame_name(frame.header.frame_id)
        above_base = self._transforms.ancestry(parameters.base_frame)
        base = self._pose(parameters.base_frame, stamp)
        view = View(stamp, found, base=base, odometry=self._odometry(stamp))
        if name not in above_base and name not in self._transforms.ancestry(parameters.map_frame):
            view = replace(
                view, sensor=boxes_to_map if cloud is None else cloud_to_map, sensor_name=name
            )
        refuse_implausible(
            cloud, cloud_to_map, detections, boxes_to_map, base=view.base, sensor=view.sensor
        )
        if cloud is not None and len(cloud.points):
            points = rigid.apply(cloud_to_map, evenly(cloud.points, DEPTH_POINTS)[:, :3])
            has_background = cloud.instances is None or bool(
                np.mean(cloud.instances == 0) >= BACKGROUND_SHARE
            )
            view = replace(view, points=points, has_background=has_background)
        return view, problems + more

    def _odometry(self, stamp: float | None) -> Array | None:
        """The pose of the frame between the map and the robot, where there is one."""
        above_base = self._transforms.ancestry(self._parameters.base_frame)
        if self._parameters.map_frame not in above_base[2:]:
            return None
        return self._pose(above_base[above_base.index(self._parameters.map_frame) - 1], stamp)

    def _to_map(self, message: Any | None, what: str) -> Array:
        if message is None:
            return np.eye(4)  # it moves nothing: there is no such message
        stamp, frame = stamp_and_frame(message, what)
        return self._transforms.lookup(self._parameters.map_frame, frame, stamp)

    def _pose(self, frame: str, stamp: float | None) -> Array | None:
        """For hints only, so the latest pose will do, and so will none."""
        for time in (stamp, None):
            with contextlib.suppress(TransformError):
                return self._transforms.lookup(self._parameters.map_frame, frame, time)
        return None
