import numpy as np
import pytest
from builders import header, thing
from scipy.spatial.transform import Rotation

from languagerefer_ros import InputError
from languagerefer_ros.messages.boxes import read_detections
from languagerefer_ros.messages.inputs import detections_message
from languagerefer_ros.pipeline.camera.camera_frames import OPTICAL_IN_BODY
from languagerefer_ros.pipeline.plausibility import refuse_implausible
from languagerefer_ros.scene import rigid
from languagerefer_ros.scene.measurements import Cloud
from languagerefer_ros.simulation.point_camera import mount, photograph
from languagerefer_ros.simulation.room import PLACEMENT


def pose(z=0.0, roll=0.0):
    motion = np.eye(4)
    motion[:3, :3], motion[2, 3] = Rotation.from_euler("x", roll, degrees=True).as_matrix(), z
    return motion


def judge_boxes(floors, base, sensor=None, scale=1.0):
    objects = [
        thing(name, x, 0, bottom=floor, size=tuple(scale * np.array(size)))
        for floor in floors
        for x, (name, size) in enumerate([("chair", (0.5, 0.5, 0.8)), ("table", (1, 1, 0.7))])
    ]
    detections, _ = read_detections(detections_message(objects, header()), ())
    refuse_implausible(None, np.eye(4), detections, np.eye(4), base=base, sensor=sensor)


@pytest.mark.parametrize(
    ("floors", "base", "sensor", "scale", "cause"),
    [
        ([0], pose(), None, 1, None),
        ([-6, -3, 0, 3], pose(), None, 1, None),  # a house
        ([-3], pose(-3), None, 1, None),  # its cellar
        ([0], pose(1.9), None, 1, None),  # a drone
        ([-0.9], pose(), pose(0.4), 1, None),  # a map that starts at a legged robot's body
        ([-1.6], pose(), pose(), 1, None),  # or at a hand-held camera
        ([0], pose(roll=20), None, 1, None),  # a ramp
        ([-1.6], pose(), pose(1.0), 1, "under the floor"),
        ([0], pose(3), None, 1, "under the floor"),
        ([3], pose(), None, 1, "above the floor"),
        ([0], pose(roll=90), None, 1, "not upright"),
        ([0], pose(roll=180), None, 1, "not upright"),
        ([0], pose(), None, 0.02, "units"),
    ],
)
def test_boxes(floors, base, sensor, scale, cause):
    if cause is None:
        judge_boxes(floors, base, sensor, scale)
    else:
        with pytest.raises(InputError, match=cause):
            judge_boxes(floors, base, sensor, scale)


@pytest.mark.parametrize("pitch", [-0.3, 0.0, 0.5])
def test_a_cameras_cloud_must_be_in_its_own_frame(room, pitch):
    optical = PLACEMENT @ mount(1.1, pitch)
    body = optical @ np.linalg.inv(OPTICAL_IN_BODY)
    parts = [part.points for part in photograph(room.objects, optical)]
    points = np.concatenate(parts)
    instances = np.repeat(np.arange(len(parts)) + 1, list(map(len, parts)))

    def judge(points, frame):
        cloud = Cloud(points, instances)
        refuse_implausible(cloud, frame, [], np.eye(4), base=PLACEMENT, sensor=frame)

    in_body = rigid.apply(OPTICAL_IN_BODY, points)
    judge(points, optical)
    judge(in_body, body)
    with pytest.raises(InputError, match="stamped with the camera's optical frame"):
        judge(points, body)
    with pytest.raises(InputError, match="x ahead, but"):
        judge(in_body, optical)
    with pytest.raises(InputError, match="units"):
        judge(points / 1000, optical)
