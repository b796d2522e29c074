import numpy as np
import pytest
from PIL import Image

from languagerefer_ros.errors import InputError
from languagerefer_ros.files.posed_frames import read_posed_frames


@pytest.fixture
def folder(tmp_path):
    for part in ("color", "depth", "pose", "intrinsic"):
        (tmp_path / part).mkdir()
    color = np.zeros((12, 16, 3), np.uint8)
    color[:, 8:] = 200
    for number in (2, 10, 11):
        Image.fromarray(color).save(tmp_path / f"color/{number}.png")
        Image.fromarray(np.full((6, 8), 1500, np.uint16)).save(tmp_path / f"depth/{number}.png")
        pose = np.full((4, 4), -np.inf) if number == 11 else np.eye(4)
        np.savetxt(tmp_path / f"pose/{number}.txt", pose)
    for camera, scale in (("depth", 1), ("color", 2)):
        matrix = [[9 * scale, 0, 4 * scale], [0, 9 * scale, 3 * scale], [0, 0, 1]]
        np.savetxt(tmp_path / f"intrinsic/intrinsic_{camera}.txt", matrix)
    return tmp_path


def test_frames_come_in_order_with_aligned_colour_and_without_lost_poses(folder):
    first, second = read_posed_frames(folder)
    assert (first.name, second.name, first.depth()[0, 0]) == ("2", "10", 1500)
    assert first.color()[0, :, 0].tolist() == [0] * 4 + [200] * 4


@pytest.mark.parametrize("name", ["pose/2.txt", "depth/2.png", "intrinsic/intrinsic_depth.txt"])
def test_a_broken_file_is_named(folder, name):
    (folder / name).write_text("broken")
    with pytest.raises(InputError, match=name):
        read_posed_frames(folder)[0].depth()
