import pytest


@pytest.fixture(scope="session")
def whisper():
    from languagerefer_ros.speech.whisper import Whisper

    return Whisper()
