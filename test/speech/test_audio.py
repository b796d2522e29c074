import numpy as np
import pytest
import soundfile

from languagerefer_ros.speech.audio import RATE, read_audio, why_no_words

TONE, OTHER = (0.5 * np.sin(np.arange(RATE) * step) for step in (0.1, 0.37))


@pytest.mark.parametrize(
    ("channels", "expected"),
    [
        ([TONE, -TONE], TONE),
        ([TONE, TONE], TONE),
        ([0 * TONE, TONE, 0 * TONE, 0 * TONE], TONE),
        ([TONE, OTHER], (TONE + OTHER) / 2),
        ([0 * TONE, 0 * TONE], 0 * TONE),
    ],
)
def test_channels_neither_cancel_nor_dilute_each_other(tmp_path, channels, expected):
    soundfile.write(tmp_path / "sound.wav", np.stack(channels, axis=1), RATE)
    assert np.abs(read_audio(tmp_path / "sound.wav") - expected).max() < 0.001


@pytest.mark.parametrize(
    ("samples", "cause"),
    [(TONE[:0], "long"), (0 * TONE, "muted"), (TONE / 1000, "too quiet"), (TONE, "no English")],
)
def test_why_a_recording_has_no_words(samples, cause):
    assert cause in why_no_words(samples)
