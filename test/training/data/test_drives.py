import numpy as np

from languagerefer_ros.scene.geometry import box_ious
from languagerefer_ros.training.data import drives
from languagerefer_ros.training.data.rooms import levelled, load_points, load_rooms


def test_a_drive_leaves_most_things_about_where_they_are(data, tmp_path, monkeypatch):
    rooms = load_rooms(data, "train")
    scan = next(scan for scan in rooms if load_points(data, scan))
    monkeypatch.setattr(drives, "load_rooms", lambda *_: {scan: rooms[scan]})
    drives.simulate_drives(data, tmp_path, seed=0)
    ((seen, found),) = drives.load_drives(tmp_path, rooms).values()
    true, count = levelled(rooms[scan]), len(rooms[scan])
    assert list(seen.labels[:count]) == list(true.labels)
    assert count / 3 < found[:count].sum() < count
    overlaps = np.diag(box_ious(seen.boxes[:count], true.boxes))[found[:count]]
    assert 0.3 < np.median(overlaps) < 0.95
