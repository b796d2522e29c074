"""The weights and thresholds by which evidence is judged. Chosen on `benchmarks/real_frames.py`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class MemoryConfig:
    # Association.
    least_match: float = 0.3  # IoU of a sighting and a track, over what both have had in view
    unseen_weight: float = 0.1  # of a part that only one of them has had in view, in that IoU
    label_weight: float = 0.4  # the share of a match that rests on the labels' cosine
    least_likeness: float = 0.3  # of their boxes, where surfaces cannot be compared
    least_sure_likeness: float = 0.2  # the same for a sure mask that shows another side
    least_unsure_likeness: float = 0.42  # the same for a low-scoring mask, whose box is loose

    # Shape.
    least_point_share: float = 0.4  # of the views that showed a point, with it in the mask
    corroborated: int = 4  # detections, from which an unsure object's points need two masks each
    least_part: float = 0.25  # of the largest connected part; smaller ones are strays
    least_sure_part: float = 0.04  # the same in sure masks, whose loose parts are mostly real

    # Parts, within one view.
    nested_share: float = 0.8  # of a part's points, which lie in the box of the whole
    part_label: float = 0.3  # the cosine from which a part's labels suit the whole
    most_part_score: float = 0.9  # times the score of the whole

    # Merging.
    covered_share: float = 0.5  # of a track's visible part, in the mask that is said to cover it
    same_label: float = 0.5  # the cosine from which two tracks' labels agree
    same_shape: float = 0.5  # the IoU with one mask from which two tracks are one, however named

    # Existence.
    sure_score: float = 0.8  # from which one detection is enough
    least_support: float = 0.9  # detection rate x relative score x log(1 + detections)
    least_detections: int = 2
    least_detection_rate: float = 0.3
    retention: float = 0.8  # of those thresholds, down to which a published object stays
    window: float = 15.0  # views, after which one counts 1/e as much
    partly_visible: float = 0.3  # of an object, from which a view without it is a miss
    fully_visible: float = 0.6


CONFIG = MemoryConfig()
