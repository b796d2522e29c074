import math

import pytest

from languagerefer_ros.language.amounts import metres, radians


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("50cm", 0.5),
        ("1,5 m", 1.5),
        ("half a metre", 0.5),
        ("a metre and a half", 1.5),
        ("two point five meters", 2.5),
        ("twenty five inches", 0.635),
        ("three or four feet", 0.9144),
        ("three", None),
        ("two feet six inches", 0.762),
        ("two feet three metres", None),
        ("three quarters of a metre", 0.75),
        ("one quarter of a metre", 0.25),
    ],
)
def test_lengths(text, value):
    assert metres(text) == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "degrees"),
    [("one eighty", 180), ("a hundred and twenty degrees", 120), ("45°", 45), ("quarter", 90)],
)
def test_angles(text, degrees):
    assert radians(text) == pytest.approx(math.radians(degrees))
