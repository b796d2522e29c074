import numpy as np
from scipy import ndimage

from languagerefer_ros.scene.rigid import planar
from languagerefer_ros.vision.pixels import dead_leaves
from languagerefer_ros.vision.view_choice import (
    LONGEST_BLUR,
    LOOK_LIFETIME,
    LOOKS_A_PLACE,
    ViewChooser,
)

PICTURE, HERE = dead_leaves(0)[::2, ::2].copy(), planar(0, 0)


def looks(chooser, start, end, picture=PICTURE, pose=lambda _: HERE):
    return [t for t in np.arange(start, end, 0.1) if chooser.wants(picture, pose(t), t)]


def test_a_still_camera_is_looked_through_a_few_times_and_again_later():
    chooser = ViewChooser()
    assert len(looks(chooser, 0, LOOK_LIFETIME - 1)) == LOOKS_A_PLACE
    assert len(looks(chooser, LOOK_LIFETIME, LOOK_LIFETIME + 10)) == LOOKS_A_PLACE


def test_a_thing_that_comes_is_looked_at_but_a_change_of_exposure_is_not():
    chooser, changed = ViewChooser(), PICTURE.copy()
    changed[100:130, 100:130] = 255 - changed[100:130, 100:130].mean() // 128 * 255
    looks(chooser, 0, 5)
    assert not looks(chooser, 5, 10, (PICTURE * 0.9).astype(np.uint8))
    assert len(looks(chooser, 10, 15, changed)) == LOOKS_A_PLACE


def test_a_turning_camera_is_looked_through_all_the_way_round():
    times = looks(ViewChooser(), 0, 12, pose=lambda t: planar(0, 0, t / 2))
    assert times[-1] > 11 and np.diff(times).max() < 0.7


def test_blur_is_skipped_unless_it_lasts():
    smeared = ndimage.uniform_filter1d(PICTURE, 15, axis=1)
    first = looks(ViewChooser(), 0, 10, smeared)[0]
    assert LONGEST_BLUR <= first < LONGEST_BLUR + 0.2
