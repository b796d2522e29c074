"""Sound from a file or a microphone, as one channel at 16 kHz."""

from __future__ import annotations

import queue
import time
from pathlib import Path
from types import ModuleType

import numpy as np
import soundfile
import soxr

from languagerefer_ros.errors import InputError
from languagerefer_ros.limits import MAX_AUDIO_SECONDS, refuse_above
from languagerefer_ros.scene.geometry import Array

RATE = 16_000
SOUND_SERVER_CHANNELS = 32  # a device that offers so many is no hardware
SILENT_DEVICE = 5.0  # seconds without a sample, after which a microphone is taken to be gone


def read_audio(path: Path) -> Array:
    """WAV, FLAC, Ogg or MP3."""
    if not path.is_file():
        raise InputError(f"there is no audio file at {path}")
    try:
        with soundfile.SoundFile(path) as file:
            refuse_above(MAX_AUDIO_SECONDS, file.frames // file.samplerate, f"seconds in {path}")
            blocks = file.blocks(1 << 20, dtype="float32", always_2d=True)
            mono = np.concatenate([np.zeros(0, np.float32), *(b.mean(axis=1) for b in blocks)])
            return soxr.resample(np.nan_to_num(mono), file.samplerate, RATE)
    except soundfile.LibsndfileError as error:
        raise InputError(f"{path} is not WAV, FLAC, Ogg or MP3: {error.error_string}") from None


def sound_devices() -> ModuleType:
    try:
        import sounddevice
    except OSError as error:
        raise InputError(f"There is no microphone: {error}. Install libportaudio2.") from None
    return sounddevice


class Microphone:
    def __init__(self, name: str = "") -> None:
        """`name` is part of a device's name, or its number; empty for the default."""
        devices = sound_devices()
        self._blocks: queue.SimpleQueue[Array] = queue.SimpleQueue()
        device = int(name) if name.isdecimal() else name or None
        try:
            info = devices.query_devices(device, "input")
            # Hardware wants its own channels. A sound server mixes them itself.
            offered = info["max_input_channels"]
            channels = offered if offered < SOUND_SERVER_CHANNELS else 1
            self._stream = devices.InputStream(
                device=device,
                channels=channels,
                dtype="float32",
                callback=lambda block, *_: self._blocks.put(block.mean(axis=1)),
            )
            self._stream.start()
        except (devices.PortAudioError, ValueError) as error:
            inputs = [d for d in devices.query_devices() if d["max_input_channels"]]
            listed = "; ".join(f"{d['index']}: {d['name']}" for d in inputs) or "none"
            wanted = f"microphone {name!r}" if name else "microphone"
            raise InputError(
                f"There is no {wanted} ({error}). The input devices are: {listed}."
            ) from None
        self.name, self._last = str(info["name"]), time.monotonic()
        self._resampler = soxr.ResampleStream(self._stream.samplerate, RATE, 1)

    def read(self) -> Array:
        """What has come since the last call."""
        blocks = [self._blocks.get() for _ in range(self._blocks.qsize())]
        if blocks:
            self._last = time.monotonic()
        elif time.monotonic() > self._last + SILENT_DEVICE:
            raise InputError(f"The microphone {self.name} has stopped. Is it plugged in?")
        return self._resampler.resample_chunk(np.concatenate([np.zeros(0, np.float32), *blocks]))

    def close(self) -> None:
        self._stream.close()


class Playback:
    """A recording in a microphone's place: at its own pace, with a second of silence after it."""

    def __init__(self, samples: Array) -> None:
        self._samples, self._played = np.pad(samples, (0, RATE)), 0
        self._start = time.monotonic()

    @property
    def has_ended(self) -> bool:
        return self._played >= len(self._samples)

    def read(self) -> Array:
        first, self._played = self._played, int((time.monotonic() - self._start) * RATE)
        return self._samples[first : self._played]
