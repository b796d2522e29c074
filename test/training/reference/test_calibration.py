import numpy as np
import pytest
from scipy.special import softmax

from languagerefer_ros.grounding.calibration import Calibration
from languagerefer_ros.training.data.rooms import load_rooms
from languagerefer_ros.training.reference.calibration import Case, fit_calibration, heading_errors


def overconfident_case(rng):
    """Its logits are twice as sharp as the truth, and its view weights three times."""
    logits, view_weights = rng.normal(0, 2, 5), rng.normal(0, 1.5, 4)
    answer = rng.choice(6, p=softmax(np.append(logits, 0)))
    view = rng.choice(4, p=softmax(view_weights))
    return Case(np.tile(2 * logits, (4, 1)), 3 * view_weights, np.arange(5) == answer, (view,))


def test_the_temperatures_undo_a_known_overconfidence(tmp_path):
    rng = np.random.default_rng(0)
    cases = [overconfident_case(rng) for _ in range(600)]
    fitted = fit_calibration(cases, tmp_path, {}, Calibration(heading_concentration=7.0))
    assert fitted.temperature == pytest.approx(2, rel=0.15)
    assert fitted.view_temperature == pytest.approx(3, rel=0.15)
    assert fitted.heading_concentration == 7.0  # there are no poses to fit it on


def test_a_few_sentences_leave_the_calibration_as_it_was(tmp_path):
    rng, before = np.random.default_rng(0), Calibration(1.7, 0.8, 3.0)
    assert fit_calibration([overconfident_case(rng)] * 20, tmp_path, {}, before) == before


def test_peoples_sides_follow_their_heading(data):
    errors = heading_errors(data, load_rooms(data, "dev"))
    assert len(errors) > 200
    assert np.cos(errors).mean() > 0.7
