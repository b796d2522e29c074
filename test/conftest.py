import os
from dataclasses import replace
from pathlib import Path

import pytest

os.environ["ROS_PYTHON_CHECK_FIELDS"] = "1"  # else a wrong type in a message is silent
os.environ.setdefault("OMP_NUM_THREADS", "1")  # the nodes under test need the other cores


@pytest.fixture(scope="session")
def data():
    default = Path(__file__).parents[2] / "shared/data"
    folder = Path(os.environ.get("LANGUAGEREFER_DATA", default))
    if not folder.is_dir():
        pytest.skip(f"there is no data in {folder}; set LANGUAGEREFER_DATA")
    return folder


@pytest.fixture(scope="session")
def labeler():
    from languagerefer_ros import Labeler

    return Labeler.load("cpu")


@pytest.fixture(scope="session")
def grounder():
    from languagerefer_ros import Grounder

    return Grounder.load("cpu")


@pytest.fixture(scope="session")
def room():
    from languagerefer_ros.simulation.room import furnished_room

    return furnished_room()


@pytest.fixture(scope="session")
def labelled(room, labeler):
    scene = labeler.label(room)
    return replace(scene, objects=[replace(item, points=None) for item in scene.objects])


@pytest.fixture(scope="session")
def voice():
    pytest.importorskip("piper")
    from languagerefer_ros.speech.piper_voice import Voice

    return Voice()


@pytest.fixture(scope="session")
def ros():
    pytest.importorskip("rclpy")
    from languagerefer_ros.sandbox.processes import private_ros

    with private_ros():
        yield
