"""The built-in detector on real frames: its speed against the plain models, and its masks.

`masks` writes a folder that `real_frames.py --masks FOLDER` scores.
"""

import json
import resource
import time
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image

from languagerefer_ros.cli.arguments import DATA
from languagerefer_ros.files.posed_frames import read_posed_frames
from languagerefer_ros.messages.transforms import TransformBuffer
from languagerefer_ros.networks.exports.eager import Eager
from languagerefer_ros.networks.weights import choose_device
from languagerefer_ros.parameters import DetectorParameters
from languagerefer_ros.pipeline.camera.shots import Shots
from languagerefer_ros.replay.frames import frame_records
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.vision import owl_graph, pretrained, sam_graph
from languagerefer_ros.vision.detector import Detector
from languagerefer_ros.vision.findings import Proposals
from languagerefer_ros.vision.pixels import scaled, standardised
from languagerefer_ros.vision.vocabulary import Vocabulary

SCANS = {"apartment": "scene0000_00", "lounge": "scene0113_00", "office": "scene0378_00"}
PLAIN_OWL_SIDE = 768  # pixels, as its own processor has it
PLAIN_SAM_SIDE = 512  # its processor's 1024 would take four times as long, and flatter us


class PlainDetector(Detector):
    """The same models, names and thresholds, in float32 transformers. Names are encoded once."""

    def __init__(self, device: torch.device) -> None:
        from transformers import OwlViTForObjectDetection

        owl: Any = OwlViTForObjectDetection.from_pretrained(pretrained.owl_folder())
        self._owl = owl.eval().to(device)
        sam = sam_graph.Masker(pretrained.sam_folder(), PLAIN_SAM_SIDE, PLAIN_SAM_SIDE)
        self._masker, self.vocabulary = Eager(sam.eval(), device), Vocabulary.default()

    @torch.inference_mode()
    def propose(self, picture: Array) -> Proposals:
        square = scaled(picture, PLAIN_OWL_SIDE, PLAIN_OWL_SIDE)
        pixels = torch.from_numpy(standardised(square, owl_graph.MEAN, owl_graph.DEVIATION))
        grid, _ = self._owl.image_embedder(pixels.permute(2, 0, 1)[None].to(self._owl.device))
        features = grid.flatten(1, 2)
        boxes = self._owl.box_predictor(features, grid)[0].cpu().numpy()
        vectors = owl_graph.box_vectors(self._owl.class_head, features[0])
        return Proposals.around(boxes, vectors.cpu().numpy())

    def mask_logits(self, picture: Array, corners: Array) -> Array:
        pixels = sam_graph.pixels_of(picture, PLAIN_SAM_SIDE, PLAIN_SAM_SIDE)
        return self._masker(pixels, corners)[0]


def speed(args: Namespace) -> None:
    """The two take turns on each frame, so that both meet the same load."""
    device = choose_device(args.device)
    clock = time.process_time if device.type == "cpu" else time.perf_counter
    detectors = {"ours": Detector.load(args.device), "plain": PlainDetector(device)}
    frames = [f for room in args.rooms for f in read_posed_frames(DATA / "camera" / SCANS[room])]
    seconds: dict[str, list[float]] = {name: [] for name in detectors}
    for index in np.linspace(0, len(frames) - 1, args.frames + 1).astype(int):
        picture = frames[index].color()
        for name, detector in detectors.items():
            start = clock()
            detector.detect(picture)
            seconds[name].append(clock() - start)
    ours, plain = (np.mean(times[1:]) for times in seconds.values())  # the first warms up
    print(f"A view: {ours:.3f} s, against {plain:.3f} s plain: {plain / ours:.2f} times as fast.")


def masks(args: Namespace) -> None:
    """Of the views that detector_node would choose."""
    device = choose_device(args.device)
    detector = PlainDetector(device) if args.plain else Detector.load(args.device)
    for room in args.rooms:
        frames, folder = read_posed_frames(DATA / "camera" / SCANS[room]), args.output / SCANS[room]
        folder.mkdir(parents=True, exist_ok=True)
        transforms, labels, start = TransformBuffer(), {}, time.process_time()
        shots, names = Shots(DetectorParameters(), transforms), (frame.name for frame in frames)
        for record in frame_records(frames, DetectorParameters.map_frame):
            if record.input == "tf":
                transforms.add(record.message)
                name = next(names)
                continue
            shots.add(record.input, record.message, record.time)
            if shot := shots.take(record.time):
                segments = detector.detect(shot.picture)
                Image.fromarray(segments.instances).save(folder / f"{name}.png")
                labels[name] = {n: box.scores for n, box in enumerate(segments.boxes, 1)}
        (folder / "labels.json").write_text(json.dumps(labels))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(
            f"{room}: {len(labels)} of {len(frames)} frames in {time.process_time() - start:.0f} s"
            f" of CPU time; at most {peak:.0f} MB",
            flush=True,
        )


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=("speed", "masks"))
    parser.add_argument("rooms", nargs="*", default=list(SCANS), help=", ".join(SCANS))
    parser.add_argument("--device", default="auto")
    parser.add_argument("--frames", type=int, default=12, help="for speed")
    parser.add_argument("--output", type=Path, default=Path("runs/masks"), help="for masks")
    parser.add_argument("--plain", action="store_true", help="for masks: the plain models'")
    args = parser.parse_args()
    torch.set_num_threads(DetectorParameters.threads)
    {"speed": speed, "masks": masks}[args.measure](args)


if __name__ == "__main__":
    main()
