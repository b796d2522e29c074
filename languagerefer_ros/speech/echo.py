"""Taking the robot's own voice out of what it hears. Whisper follows only the louder of two."""

import numpy as np
from scipy import ndimage, signal

from languagerefer_ros.scene.geometry import Array

_STFT = {"nperseg": 512, "noverlap": 384}
DECAY = 0.88  # of a room's echo in one frame
MARGIN = 2.0  # by which sound must exceed the expected echo, to be somebody else's


def without_echo(heard: Array, spoken: Array) -> Array:
    """`heard` holds some stretch of `spoken`, as the loudspeaker and the room have coloured it."""
    if len(heard) < _STFT["nperseg"]:
        return heard
    spectrum = signal.stft(heard, **_STFT)[2]
    loud, own = np.abs(spectrum), np.abs(signal.stft(np.pad(spoken, len(heard)), **_STFT)[2])
    onsets = [np.diff(np.sqrt(part), axis=1) for part in (own, loud)]
    start = int(signal.fftconvolve(onsets[0], onsets[1][:, ::-1], "valid", axes=1).sum(0).argmax())
    for frame in range(1, own.shape[1]):
        own[:, frame] = np.maximum(own[:, frame], DECAY * own[:, frame - 1])
    own = ndimage.maximum_filter1d(own, 3, axis=1)[:, start : start + loud.shape[1]]
    # The room's gain at each frequency, from the frames in which the robot is loudest there.
    strongest = np.argsort(own, axis=1)[:, -max(1, own.shape[1] // 4) :]
    gains = np.median(np.take_along_axis(loud / (own + 1e-6), strongest, axis=1), axis=1)
    kept = (1 - MARGIN * gains[:, None] * own / (loud + 1e-9)).clip(min=0)
    return signal.istft(spectrum * kept, **_STFT)[1][: len(heard)].astype(np.float32)
