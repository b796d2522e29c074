"""A real photograph that needs no data folder: matplotlib's, of Grace Hopper before a flag."""

import numpy as np
from matplotlib import cbook
from PIL import Image

from languagerefer_ros.files.posed_frames import read_posed_frames
from languagerefer_ros.pipeline.camera.camera_frames import OPTICAL_IN_BODY
from languagerefer_ros.scene.rigid import planar

DISTANCE, HEIGHT = 2.0, 1.0  # metres from the camera to the photograph, and to the floor


def photograph():
    """Without her ribbons, which pass for a second flag."""
    picture = np.array(Image.open(cbook.get_sample_data("grace_hopper.jpg", asfileobj=False)))
    picture[480:, 330:490] = picture[450, 450]
    return picture


def photograph_frames(folder, x=0.0):
    """Three frames from a camera at (x, 0) that faces along +x, where the flag is on the left."""
    picture = photograph()
    rows, columns = picture.shape[:2]
    for part in ("color", "depth", "pose", "intrinsic"):
        (folder / part).mkdir(parents=True)
    matrix = [[700, 0, columns / 2], [0, 700, rows / 2], [0, 0, 1]]
    np.savetxt(folder / "intrinsic/intrinsic_depth.txt", matrix)
    for number in range(3):
        back = 0.2 * number
        pose = planar(x - back, 0) @ OPTICAL_IN_BODY
        pose[2, 3] = HEIGHT
        depth = np.full((rows, columns), 1000 * (DISTANCE + back), np.uint16)
        Image.fromarray(picture).save(folder / f"color/{number}.jpg", quality=95)
        Image.fromarray(depth).save(folder / f"depth/{number}.png")
        np.savetxt(folder / f"pose/{number}.txt", pose)
    return read_posed_frames(folder)
