"""The numbers that turn a reference model's scores into probabilities. Its weights hold them."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from languagerefer_ros.errors import ModelError
from languagerefer_ros.networks.weights import read_metadata, weights_file

KEY = "calibration"  # in the file's metadata


@dataclass(frozen=True)
class Calibration:
    """The defaults serve weights that hold none, as those of release 0.1.0 do."""

    temperature: float = 1.25  # of the objects' logits: a confidence is the chance of being right
    view_temperature: float = 1.0  # of the model's own log weights of the views
    # Of the von Mises prior around a person's heading, where the words say nothing of the view.
    heading_concentration: float = 2.5

    @classmethod
    def load(cls, folder: str | Path | None) -> Calibration:
        path = weights_file("reference", folder)
        try:
            stored = json.loads(read_metadata(path).get(KEY, "{}"))
            return cls(**{name: float(value) for name, value in stored.items()})
        except (ValueError, TypeError, AttributeError) as error:
            raise ModelError(f"Cannot read the calibration in {path}: {error}") from error

    def metadata(self) -> dict[str, str]:
        return {KEY: json.dumps(asdict(self))}
