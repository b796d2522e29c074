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
FILE_BLOCK = 1 << 20  # samples that are read at once
OPPOSED = -0.3  # a correlation below this means that a channel is wired the other way round
UNUSED = 0.001  # of the strongest channel's power; a weaker channel has no microphone
TOO_QUIET = 0.003  # of full scale (-50 dB), at a recording's peak
TOO_SHORT = 0.25  # seconds


class Downmix:
    """Several channels as one. A plain mean would cancel two of opposite polarity."""

    def __init__(self, channels: int) -> None:
        self._products = np.zeros((channels, channels))  # summed over all samples so far

    def __call__(self, block: Array) -> Array:
        """From samples x channels."""
        block = np.nan_to_num(block, posinf=0, neginf=0)
        if not len(block):
            return block[:, 0]
        centred = block.astype(np.float64) - block.mean(axis=0)
        self._products += centred.T @ centred
        powers = self._products.diagonal()
        strongest = powers.argmax()
        is_opposed = self._products[strongest] < OPPOSED * np.sqrt(powers * powers[strongest])
        used = np.flatnonzero(powers >= UNUSED * powers[strongest])
        signs = np.where(is_opposed[used], -1, 1)
        # The first channel keeps its sign, whichever is the strongest at the moment.
        return block[:, used] @ (signs * signs[0] / len(used)).astype(np.float32)


def why_no_words(samples: Array) -> str:
    """The likely cause, for a recording in which no speech was found."""
    seconds, peak = len(samples) / RATE, np.abs(samples).max(initial=0)
    if seconds < TOO_SHORT:
        return f"it is only {seconds:.2f} s long"
    if peak == 0:
        return "it is silent. Was the microphone muted?"
    if peak < TOO_QUIET:
        return f"it is too quiet: its peak is at {20 * np.log10(peak):.0f} dB. Raise the gain"
    return "it has sound, but no English speech was recognised"


def read_audio(path: Path) -> Array:
    """WAV, FLAC, Ogg or MP3."""
    if not path.is_file():
        raise InputError(f"there is no audio file at {path}")
    try:
        with soundfile.SoundFile(path) as file:
            refuse_above(MAX_AUDIO_SECONDS, file.frames // file.samplerate, f"seconds in {path}")
            blocks = file.blocks(FILE_BLOCK, dtype="float32", always_2d=True)
            mono = np.concatenate([np.zeros(0, np.float32), *map(Downmix(file.channels), blocks)])
            return soxr.resample(mono, file.samplerate, RATE)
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
                callback=lambda block, *_: self._blocks.put(block.copy()),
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
        self._last_sound, self._downmix = self._last, Downmix(channels)
        self._resampler = soxr.ResampleStream(self._stream.samplerate, RATE, 1)

    @property
    def problem(self) -> str:
        """Even a quiet room gives noise, so nothing but zeros is a fault."""
        if self._last - self._last_sound > SILENT_DEVICE:
            return f"The microphone {self.name} gives only silence. Is it muted?"
        return ""

    def read(self) -> Array:
        """What has come since the last call."""
        blocks = [self._downmix(self._blocks.get()) for _ in range(self._blocks.qsize())]
        if blocks:
            self._last = time.monotonic()
        elif time.monotonic() > self._last + SILENT_DEVICE:
            raise InputError(f"The microphone {self.name} has stopped. Is it plugged in?")
        if any(block.any() for block in blocks):
            self._last_sound = self._last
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
