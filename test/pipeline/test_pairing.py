from builders import header

from languagerefer_ros.messages.inputs import cloud_message, detections_message
from languagerefer_ros.pipeline.pairing import Pairing


def paired(events):
    pairing = Pairing("instance", 0.05)
    for kind, stamp in events:
        if kind == "cloud":
            pairing.add_cloud(cloud_message([], header(stamp)), 0.0)
        else:
            pairing.add_boxes(detections_message([], header(stamp)), 0.0)
    return [(frame.cloud.header.stamp, frame.boxes.header.stamp) for frame in pairing.take(0.0)]


def test_a_lost_cloud_does_not_shift_every_later_pair():
    events = [(kind, 1 + frame / 30) for frame in range(6) for kind in ("cloud", "boxes")]
    pairs = paired(events[:4] + events[5:])
    assert len(pairs) == 5
    assert all(cloud == boxes for cloud, boxes in pairs)


def test_near_stamps_and_stamps_of_zero_pair_and_far_ones_do_not():
    counts = [len(paired([("boxes", 5.0), ("cloud", stamp)])) for stamp in (5.03, 0.0, 6.0)]
    assert counts == [1, 1, 0]


def test_boxes_whose_cloud_was_dropped_are_not_used_alone(room):
    pairing, objects = Pairing("instance", 0.05), room.objects[:1]
    for seconds in (1.0, 2.0):
        pairing.add_boxes(detections_message(objects, header(seconds)), 0.0)
    pairing.add_cloud(cloud_message(objects, header(2.0)), 0.0)
    assert [frame.header.stamp.sec for frame in pairing.take(1.0)] == [2]
