"""Replies aloud, by Piper. It is GPL, so it is an extra of its own."""

import re

import numpy as np
from piper import PiperVoice, SynthesisConfig

from languagerefer_ros.errors import ModelError
from languagerefer_ros.networks.hub import hub_folder
from languagerefer_ros.parameters import VoiceParameters
from languagerefer_ros.scene.geometry import Array

HUB_NAME = "rhasspy/piper-voices"
_STEADY = SynthesisConfig(noise_scale=0.0, noise_w_scale=0.0)  # one text always sounds the same


class Voice:
    def __init__(self, name: str = VoiceParameters.voice) -> None:
        """`name` is one of Piper's, or an .onnx file."""
        if known := re.fullmatch(r"(([a-z]+)_\w+)-(\w+)-(\w+)", name):
            file = "/".join([known[2], known[1], known[3], known[4], f"{name}.onnx"])
            name = str(hub_folder(HUB_NAME, [file, f"{file}.json"]) / file)
        try:
            self._voice = PiperVoice.load(name)
        except OSError as error:
            raise ModelError(f"There is no Piper voice {name}: {error.strerror}.") from None
        self.rate: int = self._voice.config.sample_rate

    def speak(self, text: str) -> Array:
        """Samples at `rate`."""
        sentences = [chunk.audio_float_array for chunk in self._voice.synthesize(text, _STEADY)]
        return np.concatenate([np.zeros(1, np.float32), *sentences])
