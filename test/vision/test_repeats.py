import numpy as np

from languagerefer_ros.vision.findings import NamedBox
from languagerefer_ros.vision.repeats import distinct


def test_repeats_and_parts_go_and_things_on_a_thing_stay():
    found = {
        "bed": (0, 50, {"bed": 0.6, "couch": 0.3}),
        "the bed again": (5, 50, {"table": 0.5}),
        "a pillow on it": (0, 10, {"pillow": 0.45}),
        "its foot": (40, 50, {"couch": 0.4, "bed": 0.3}),
        "no pixels": (0, 0, {"lamp": 0.35}),
        "a fold": (20, 25, {"towel": 0.2}),
        "another bed": (48, 90, {"bed": 0.2}),
    }
    masks = np.zeros((len(found), 4, 100), bool)
    for mask, (left, right, _) in zip(masks, found.values(), strict=True):
        mask[:, left:right] = True
    boxes = [NamedBox(np.zeros(4), scores) for _, _, scores in found.values()]
    kept = [list(found)[row] for row in distinct(masks, boxes)]
    assert kept == ["bed", "a pillow on it", "another bed"]
