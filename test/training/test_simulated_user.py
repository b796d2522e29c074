from dataclasses import replace

import pytest
from builders import thing

from languagerefer_ros import Scene
from languagerefer_ros.dialogue.claims import Claim, Relation
from languagerefer_ros.dialogue.descriptions import Description
from languagerefer_ros.training.simulated_user import User

TARGET, RIVAL = thing("chair", 2, 0, "target"), thing("chair", -3, 0, "rival")
TRUTH = Scene([TARGET, RIVAL, thing("table", 2.7, 0), thing("bed", -3, 1.5)])
BY_THE_TABLE = Description(TARGET, "chair", Claim(Relation.NEAR, ("table",)))


@pytest.mark.parametrize(
    ("offer", "is_accepted"),
    [
        (BY_THE_TABLE, True),
        (replace(BY_THE_TABLE, object=RIVAL), True),  # the user hears the words alone
        (replace(BY_THE_TABLE, noun="toilet"), False),
        (replace(BY_THE_TABLE, claim=Claim(Relation.NEAR, ("bed",))), False),
        (replace(BY_THE_TABLE, claim=Claim(Relation.NEAR, ("piano",))), False),
        (replace(BY_THE_TABLE, claim=Claim(Relation.NAME)), False),
        (replace(BY_THE_TABLE, claim=None, position="at x 2.0 y 0.0"), False),
    ],
)
def test_only_what_is_true_of_the_target_alone_is_accepted(offer, is_accepted):
    assert User(TRUTH, TARGET, "go to the chair").accepts(offer) == is_accepted
