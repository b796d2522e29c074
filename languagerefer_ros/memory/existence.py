"""Whether an object is really there: its detections, against the views that should have had it."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import Enum, auto

from languagerefer_ros.memory.config import CONFIG

LEAST_TYPICAL_SCORE = 0.3  # a detector whose scores are all lower has found nothing worth having
SCORE_WINDOW = 500  # detections over which a detector's typical score is averaged
LEAST_SCORE_AT_ONCE = 0.5  # of the typical score, in a scene that may never be sent again
MOST_COUNTED = 20  # detections; a false one that repeats itself must not gain for ever
GIVEN_DETECTIONS = 5  # what an object from a scene file is worth
EMPTY_VIEWS, VACANT_VIEWS = 3, 8  # in a row, after which an object is gone
HOPELESS_RATE = 0.05  # of detection, below which a track is not worth keeping


class Absence(Enum):
    """How a view lacks an object."""

    UNDETECTED = auto()  # its surface is in view, and in no mask of its own
    VACANT = auto()  # nothing is reported where it was, by a source that sends no background
    LEFT_OUT = auto()  # a whole scene comes without it
    SEEN_THROUGH = auto()


_VIEWS_UNTIL_GONE = {
    Absence.UNDETECTED: math.inf,
    Absence.VACANT: VACANT_VIEWS,
    Absence.LEFT_OUT: 4,
    Absence.SEEN_THROUGH: EMPTY_VIEWS,
}


@dataclass
class TypicalScore:
    """One detector's mean score. 0.3 is a good box for OWL-ViT, and a poor one for YOLO."""

    mean: float = 0.0
    count: int = 0

    def add(self, score: float) -> None:
        self.count = min(self.count + 1, SCORE_WINDOW)
        self.mean += (score - self.mean) / self.count

    @property
    def value(self) -> float:
        return max(self.mean, LEAST_TYPICAL_SCORE)


@dataclass
class Existence:
    is_believed: bool = False
    detections: int = 0
    mean_score: float = 0.0
    hits: float = 0.0  # detections and misses, the older the less
    misses: float = 0.0
    gone: float = 0.0  # from 0 to 1, by the views since its last detection

    @classmethod
    def given(cls) -> Existence:
        return cls(True, detections=GIVEN_DETECTIONS, mean_score=1.0, hits=GIVEN_DETECTIONS)

    @property
    def detection_rate(self) -> float:
        return self.hits / (self.hits + self.misses)

    @property
    def evidence(self) -> float:
        counted = min(self.detections, MOST_COUNTED)
        return self.detection_rate * self.mean_score * math.log1p(counted)

    @property
    def is_sure(self) -> bool:
        """Whether its detector is one that is seldom wrong, or gives no scores."""
        return self.mean_score >= CONFIG.sure_score

    @property
    def is_gone(self) -> bool:
        return self.gone > 1 - 1e-6 or self.detection_rate < HOPELESS_RATE

    def detect(self, score: float, weight: float) -> None:
        """`weight` is less than 1 for a view that follows the last so soon as to repeat it."""
        self._fade(weight)
        self.detections, self.hits, self.gone = self.detections + 1, self.hits + weight, 0.0
        self.mean_score += (score - self.mean_score) / min(self.detections, MOST_COUNTED)

    def miss(self, absence: Absence, weight: float) -> None:
        self.gone += 1 / _VIEWS_UNTIL_GONE[absence]
        self._fade(weight)
        self.misses += weight

    def absorb(self, other: Existence) -> None:
        """Each part's detections were misses of the other, and turn out not to be."""
        detections = self.detections + other.detections
        self.mean_score += (other.mean_score - self.mean_score) * other.detections / detections
        self.misses = max(0.0, min(self.misses, other.misses, self.misses - other.hits / 2))
        self.detections, self.hits = detections, min(self.hits + other.hits, CONFIG.window)
        self.is_believed = self.is_believed or other.is_believed

    def judge(self, typical_score: float, *, at_once: bool = False) -> None:
        """Set `is_believed`. `at_once` is for a view that no other may follow."""
        leniency = CONFIG.retention if self.is_believed else 1.0
        support = self.evidence / typical_score
        is_supported = (
            self.detections >= CONFIG.least_detections
            and support >= leniency * CONFIG.least_support
        )
        is_enough = self.is_sure or (
            at_once and self.mean_score >= LEAST_SCORE_AT_ONCE * typical_score
        )
        is_frequent = self.detection_rate >= leniency * CONFIG.least_detection_rate
        self.is_believed = is_frequent and (is_enough or is_supported)

    def _fade(self, weight: float) -> None:
        kept = math.exp(-weight / CONFIG.window)
        self.hits, self.misses = self.hits * kept, self.misses * kept
