"""Echo suppression. Of two voices at once, Whisper transcribes only the louder."""

import numpy as np
from scipy import ndimage, signal

from languagerefer_ros.scene.geometry import Array

_STFT = {"nperseg": 512, "noverlap": 384}  # a frame every 8 ms
# Between the microphone and the reply. In simulated rooms, an echo gives more and no echo less.
LEAST_CORRELATION = 0.2
DECAY = 0.88  # of a room's echo in one frame
MARGIN = 2.0  # by which sound must exceed the expected echo, to be somebody else's
LOUDEST_SHARE = 0.25  # of the frames, from which the room's gain is estimated
ALIGNMENT_FRAMES = 3  # the envelope is widened to so many, since the alignment is not exact
_TINY, _TINY_ENVELOPE = 1e-9, 1e-6  # against division by zero


def without_echo(heard: Array, spoken: Array) -> Array:
    """`heard` may hold a stretch of `spoken`, as the loudspeaker and the room have coloured it."""
    if len(heard) < _STFT["nperseg"]:
        return heard
    # Spectra are (frequency, frame).
    _, _, microphone = signal.stft(heard, **_STFT)
    _, _, reply = signal.stft(np.pad(spoken, len(heard)), **_STFT)
    start = _alignment(microphone, reply)
    frames = slice(start, start + microphone.shape[1])
    if _correlation(_onsets(microphone), _onsets(reply[:, frames])) < LEAST_CORRELATION:
        return heard  # a speakerphone has cancelled the echo; a mask would only erase the person
    cleaned = _suppressed(microphone, _envelope(reply)[:, frames])
    _, samples = signal.istft(cleaned, **_STFT)
    return samples[: len(heard)].astype(np.float32)


def _onsets(spectrum: Array) -> Array:
    """How much louder each frequency gets from one frame to the next."""
    return np.diff(np.sqrt(np.abs(spectrum)), axis=1)


def _correlation(first: Array, second: Array) -> float:
    return float(np.vdot(first, second) / (np.linalg.norm(first) * np.linalg.norm(second) + _TINY))


def _alignment(microphone: Array, reply: Array) -> int:
    """The reply's frame at which the microphone's sound starts, by cross-correlation of onsets."""
    own, heard = _onsets(reply), _onsets(microphone)
    return int(signal.fftconvolve(own, heard[:, ::-1], "valid", axes=1).sum(axis=0).argmax())


def _envelope(reply: Array) -> Array:
    """How loud the reply's echo can be, as it dies away in a room."""
    envelope = np.abs(reply)
    for frame in range(1, envelope.shape[1]):
        envelope[:, frame] = np.maximum(envelope[:, frame], DECAY * envelope[:, frame - 1])
    return ndimage.maximum_filter1d(envelope, ALIGNMENT_FRAMES, axis=1)


def _suppressed(microphone: Array, envelope: Array) -> Array:
    """Spectral subtraction of the echo, with the room's gain estimated at each frequency."""
    magnitude = np.abs(microphone)
    count = max(1, int(LOUDEST_SHARE * envelope.shape[1]))
    loudest = np.argsort(envelope, axis=1)[:, -count:]
    gains = np.take_along_axis(magnitude / (envelope + _TINY_ENVELOPE), loudest, axis=1)
    echo = np.median(gains, axis=1, keepdims=True) * envelope
    return microphone * (1 - MARGIN * echo / (magnitude + _TINY)).clip(min=0)
