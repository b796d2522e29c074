import pytest
from builders import header, thing

from languagerefer_ros import InputError
from languagerefer_ros.messages.boxes import read_detections
from languagerefer_ros.messages.inputs import detections_message


def flat_box(centre, size, position):
    message = detections_message([thing("chair", 0, 0)], header())
    box, result = message.detections[0].bbox, message.detections[0].results[0]
    for vector, values in (
        (box.center.position, centre),
        (box.size, size),
        (result.pose.pose.position, position),
    ):
        vector.x, vector.y, vector.z = map(float, values)
    return message


@pytest.mark.parametrize(
    "message",
    [
        flat_box((208, 150, 0), (9, 14, 0.01), (0.1, 0.2, 3)),
        flat_box((208, 150, 0), (84, 148, 0), (0, 0, 0)),
    ],
)
def test_boxes_in_pixels_are_refused(message):
    with pytest.raises(InputError, match="pixels"):
        read_detections(message, ())


@pytest.mark.parametrize("position", [(0, 0, 0), (5, 4, 0)])
def test_a_rug_is_not_in_pixels(position):
    (rug,), problems = read_detections(flat_box((5, 4, 0), (3, 2, 0.01), position), ())
    assert (rug.size.tolist(), problems) == ([3, 2, 0.01], [])


@pytest.mark.parametrize("unit", [1, 100])
def test_scores_keep_how_sure_the_detector_was(unit):
    scores = {"table": 0.6, "desk": 0.5, "shelf": 0.25}
    message = detections_message([thing("table", 0, 0, label_scores=scores)], header())
    for result in message.detections[0].results:
        result.hypothesis.score *= unit
    assert read_detections(message, ())[0][0].scores == pytest.approx(scores)


def test_a_box_of_next_to_no_size_costs_only_itself():
    message = detections_message([thing("chair", 0, 0), thing("bed", 3, 0)], header())
    size = message.detections[0].bbox.size
    size.x = size.y = size.z = 0.001
    (chair, bed), (problem,) = read_detections(message, ())
    assert (chair.size, bed.size[0], "units" in problem) == (None, 2.0, True)
