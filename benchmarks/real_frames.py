"""Real RGB-D frames through the first two stages, and people's sentences about what they found.

An answer is right if its box has an axis-aligned IoU of 0.25 with the true one. Every parameter
has its default. The apartment and the lounge are for tuning, and the office is the test.
"""

import json
import time
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import psutil
import torch
from std_msgs.msg import Header
from vision_msgs.msg import Detection2D, Detection2DArray

from languagerefer_ros import Grounder, Labeler, Scene, load_scene, save_scene
from languagerefer_ros.cli.arguments import DATA
from languagerefer_ros.files.posed_frames import PosedFrame, read_image, read_posed_frames
from languagerefer_ros.language.names import related
from languagerefer_ros.messages import plain
from languagerefer_ros.messages.camera import image_message, info_message, mount_message
from languagerefer_ros.messages.transforms import TransformBuffer
from languagerefer_ros.parameters import LabelerParameters, SegmentParameters
from languagerefer_ros.pipeline.camera.segmentation import Segmentation
from languagerefer_ros.pipeline.perception import IDLE, Perception
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.scene.objects import STRUCTURE_LABELS
from languagerefer_ros.training.data.detections import matches
from languagerefer_ros.training.data.references import load_nr3d, load_scanrefer
from languagerefer_ros.training.data.rooms import ScannedRoom, load_rooms

SCANS = {"apartment": "scene0000_00", "lounge": "scene0113_00", "office": "scene0378_00"}
FRAME_PERIOD = 1.0  # seconds; the frames have no times of their own

Labels = Mapping[int, Mapping[str, float]]  # the scores of each instance number
Masks = Callable[[PosedFrame], tuple[Array, Labels] | None]  # None skips the frame


def folder_masks(folder: Path) -> Masks:
    """From N.png, and labels.json with `{N: {instance: {label: score}}}`."""
    labels = json.loads((folder / "labels.json").read_bytes())

    def masks(frame: PosedFrame) -> tuple[Array, Labels] | None:
        if frame.name not in labels:
            return None
        scores = {int(number): names for number, names in labels[frame.name].items()}
        return read_image(folder / f"{frame.name}.png"), scores

    return masks


def true_masks(scan: str) -> Masks:
    """Near-true masks, with true labels."""
    labels = true_room(scan).labels

    def masks(frame: PosedFrame) -> tuple[Array, Labels]:
        image = read_image(DATA / "camera" / scan / "instance" / f"{frame.name}.png")
        return image, {int(n): {labels[n - 1]: 1.0} for n in np.unique(image) if n}

    return masks


def true_room(scan: str) -> ScannedRoom:
    rooms = (load_rooms(DATA, split) for split in ("test", "dev", "train"))
    return next(split[scan] for split in rooms if scan in split)


def sentences(scan: str) -> list[tuple[str, int]]:
    """Nr3D's and ScanRefer's, each with its target."""
    references = [
        reference
        for split in ("train", "dev", "test")
        for reference in (*load_nr3d(DATA, split), *load_scanrefer(DATA, split))
    ]
    return [(r.text, r.targets[0]) for r in references if r.scan == scan]


class Camera:
    """segment_node's and labeler_node's stages, fed as those nodes feed them."""

    def __init__(self, labeler: Labeler) -> None:
        self._transforms = TransformBuffer()
        self._segmentation = Segmentation(SegmentParameters())
        self.perception = Perception(LabelerParameters(), labeler, self._transforms)
        self._now = 0.0

    def play(self, frames: Iterable[PosedFrame], masks: Masks) -> Iterator[float]:
        """Yields the CPU seconds that labeler_node's stage takes for each frame."""
        for frame in frames:
            self._now += FRAME_PERIOD
            if (found := masks(frame)) is None:
                continue
            header = Header(frame_id="camera")
            header.stamp.sec = int(self._now)
            in_map = Header(stamp=header.stamp, frame_id="map")
            self._transforms.add(mount_message("camera", frame.pose, in_map))
            for name, message in _messages(frame, *found, header).items():
                self._segmentation.add(name, message, self._now)
            segmented = self._segmentation.take(self._now)
            assert segmented is not None, self._segmentation.problem
            start = time.process_time()
            self.perception.add_cloud(segmented[0], self._now)
            self.perception.add_boxes(segmented[1], self._now)
            self.perception.step(self._now)
            yield time.process_time() - start
        self.perception.step(self._now + IDLE)


def _messages(
    frame: PosedFrame, instances: Array, labels: Labels, header: Header
) -> dict[str, object]:
    depth = frame.depth()
    detections = [
        Detection2D(id=str(number), results=plain.to_ros(plain.hypotheses(scores)))
        for number, scores in labels.items()
    ]
    return {
        "camera_info": info_message(frame.intrinsics, depth.shape, header),
        "depth": image_message(depth, "16UC1", header),
        "color": image_message(frame.color(), "rgb8", header),
        "detections_2d": Detection2DArray(header=header, detections=detections),
        "instances": image_message(instances.astype(np.uint16), "16UC1", header),
    }


def perceive(scan: str, masks: Masks, labeler: Labeler) -> Scene:
    camera = Camera(labeler)
    list(camera.play(read_posed_frames(DATA / "camera" / scan), masks))
    return camera.perception.scene


@dataclass(frozen=True)
class Figures:
    sentences: int
    right_first: float
    acted_on: float
    right_among_acted: float
    objects: int  # all that are published, walls and floors too
    things: int  # labelled in the scan, less walls, floors and ceilings
    found: float  # of those, with a right box
    named: float  # and with a name for it
    unique_things: int
    unique_right: float

    def table(self) -> str:
        rows = {
            f"Right object first, {self.sentences} sentences": f"{self.right_first:.1%}",
            "Acted on; right among those": f"{self.acted_on:.1%}; {self.right_among_acted:.1%}",
            f"Objects, for {self.things} labelled things": str(self.objects),
            "Things found; found and named": f"{self.found:.0%}; {self.named:.0%}",
            f'"Go to the X", {self.unique_things} only ones': f"{self.unique_right:.1%}",
        }
        return "\n".join(f"  {name:<40}{value}" for name, value in rows.items())


def score(
    scene: Scene, room: ScannedRoom, said: Sequence[tuple[str, int]], grounder: Grounder
) -> Figures:
    fits = {item.id: matches(item, room.boxes) for item in scene.objects}

    def ask(text: str, target: int) -> tuple[bool, bool]:
        """Whether the first candidate is right, and whether the robot would drive."""
        answer = grounder.ground(scene, text)
        is_right = bool(answer.candidates and fits[answer.candidates[0].object.id][target])
        return is_right, answer.target is not None

    right, acted = np.array([ask(text, target) for text, target in said]).T
    things = [row for row, label in enumerate(room.labels) if label not in STRUCTURE_LABELS]
    counts = Counter(room.labels)
    unique = [row for row in things if counts[room.labels[row]] == 1]
    unique = [row for row in unique if room.labels[row] != "object"]
    names = {row: [item.name for item in scene.objects if fits[item.id][row]] for row in things}
    named = [any(related(name, room.labels[row]) for name in names[row]) for row in things]
    return Figures(
        sentences=len(said),
        right_first=right.mean(),
        acted_on=acted.mean(),
        right_among_acted=right[acted].mean() if acted.any() else 0.0,
        objects=len(scene.objects),
        things=len(things),
        found=float(np.mean([bool(names[row]) for row in things])),
        named=float(np.mean(named)),
        unique_things=len(unique),
        unique_right=float(np.mean([ask(f"go to the {room.labels[r]}", r)[0] for r in unique])),
    )


def loop(scan: str, masks: Masks, labeler: Labeler, frame_count: int) -> None:
    """The same frames again and again: what a frame costs, and whether anything grows."""
    frames, camera = read_posed_frames(DATA / "camera" / scan), Camera(labeler)
    seconds = []
    for cost in camera.play(islice(cycle(frames), frame_count), masks):
        seconds.append(cost)
        if len(seconds) % len(frames) == 0:
            median, mean = np.median(seconds[-len(frames) :]), np.mean(seconds[-len(frames) :])
            print(
                f"  frame {len(seconds)}: median {median * 1000:.0f} ms, mean {mean * 1000:.0f} ms,"
                f" {len(camera.perception.scene.objects)} objects,"
                f" {psutil.Process().memory_info().rss >> 20} MB",
                flush=True,
            )


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("rooms", nargs="*", default=list(SCANS), help=", ".join(SCANS))
    parser.add_argument(
        "--masks",
        default="segmenter",
        help="segmenter, true, or a folder that has one like segmenter/ for each scan, by its id",
    )
    parser.add_argument("--loop", type=int, metavar="FRAMES", help="3600 are an hour")
    parser.add_argument(
        "--scenes",
        type=Path,
        metavar="FOLDER",
        help="keeps each room's scene, and scores one that is there without playing its frames",
    )
    parser.add_argument("--weights", help="a folder with another reference model")
    args = parser.parse_args()
    torch.set_num_threads(LabelerParameters.threads)  # as in labeler_node
    labeler = Labeler.load()
    for name in args.rooms:
        scan = SCANS[name]
        if args.masks == "true":
            if not (DATA / "camera" / scan / "instance").exists():
                continue
            masks = true_masks(scan)
        elif args.masks == "segmenter":
            masks = folder_masks(DATA / "camera" / scan / "segmenter")
        else:
            masks = folder_masks(Path(args.masks, scan))
        print(f"{name}, masks: {args.masks}", flush=True)
        if args.loop:
            loop(scan, masks, labeler, args.loop)
            continue
        path = args.scenes and args.scenes / f"{name}.yaml"
        if path and path.exists():
            scene = load_scene(path)
        else:
            scene = perceive(scan, masks, labeler)
            if path:
                args.scenes.mkdir(parents=True, exist_ok=True)
                save_scene(scene, path)
        grounder = Grounder.load(weights=args.weights)
        print(score(scene, true_room(scan), sentences(scan), grounder).table())


if __name__ == "__main__":
    main()
