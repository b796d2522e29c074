"""Replies aloud, by Piper. It is GPL, so it is an extra of its own."""

import re

import numpy as np
from piper import PiperVoice, SynthesisConfig

from languagerefer_ros.errors import ModelError
from languagerefer_ros.networks.hub import hub_folder
from languagerefer_ros.parameters import VoiceParameters
from languagerefer_ros.scene.geometry import Array

HUB_NAME = "rhasspy/piper-voices"
# Such as en_US-amy-low.
_VOICE_NAME = re.compile(r"(?P<locale>(?P<language>[a-z]+)_\w+)-(?P<speaker>\w+)-(?P<quality>\w+)")
_NO_NOISE = SynthesisConfig(noise_scale=0.0, noise_w_scale=0.0)  # one text always sounds the same


class Voice:
    def __init__(self, name: str = VoiceParameters.voice) -> None:
        """`name` is one of Piper's, or an .onnx file."""
        if known := _VOICE_NAME.fullmatch(name):
            folder = "/".join(known.group("language", "locale", "speaker", "quality"))
            file = f"{folder}/{name}.onnx"
            name = str(hub_folder(HUB_NAME, [file, f"{file}.json"]) / file)
        try:
            self._voice = PiperVoice.load(name)
        except OSError as error:
            raise ModelError(f"There is no Piper voice {name}: {error.strerror}.") from None
        self.rate: int = self._voice.config.sample_rate

    def speak(self, text: str) -> Array:
        """Samples at `rate`: at least one, even for an empty text."""
        sentences = [chunk.audio_float_array for chunk in self._voice.synthesize(text, _NO_NOISE)]
        return np.concatenate([np.zeros(1, np.float32), *sentences])
