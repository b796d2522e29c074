"""English speech to text, by Whisper in int8."""

from __future__ import annotations

import hashlib
import logging
import re
import tempfile
import zlib
from collections.abc import Sequence
from pathlib import Path

import ctranslate2
import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from filelock import FileLock
from tokenizers import Tokenizer

from languagerefer_ros.errors import ModelError
from languagerefer_ros.language.stop_words import is_stop
from languagerefer_ros.language.words import phrases, plain_words
from languagerefer_ros.networks.hub import ASSETS, hub_folder
from languagerefer_ros.scene.geometry import Array
from languagerefer_ros.speech.audio import RATE

LOG = logging.getLogger(__name__)
HUB_NAME = "openai/whisper-base"
FILES = (
    "config.json",
    "generation_config.json",
    "model.safetensors",
    "preprocessor_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
)
WINDOW = 15  # seconds: half of Whisper's own, and half the time
FEATURES_PER_SECOND = 100
MOST_TOKENS_PER_SECOND, SPARE_TOKENS = 8, 8  # nobody speaks faster
MOST_NO_SPEECH_PROBABILITY, LEAST_LOG_PROBABILITY = 0.6, -1.0  # Whisper's own limits
MOST_COMPRESSION = 2.4  # Whisper's too: text that compresses better is the decoder looping
MOST_HINTS, MOST_HINT_TOKENS = 30, 120
# An utterance of these alone is "stop", however unsure Whisper is: one word gives it no context.
SOUNDS_LIKE_STOP = phrases("stop, stops, stub, stuff, stock, stomp, stump, stab, stob, stup")


def converted(model: str = "") -> Path:
    """A hub name or a folder, in CTranslate2's format. It is converted once."""
    source = Path(model or HUB_NAME).expanduser()
    if (source / "model.bin").is_file():
        return source
    if not source.is_dir():
        source = hub_folder(model or HUB_NAME, FILES)
    if missing := [name for name in FILES if not (source / name).is_file()]:
        raise ModelError(f"The Whisper folder {source} lacks {', '.join(missing)}.")
    stored = (source / "model.safetensors").stat()
    key = repr([source.name, stored.st_size, int(stored.st_mtime), ctranslate2.__version__])
    target = ASSETS / f"whisper-{hashlib.sha256(key.encode()).hexdigest()[:16]}"
    if target.exists():
        return target
    try:
        ASSETS.mkdir(parents=True, exist_ok=True)
        with (
            FileLock(target.with_suffix(".lock")),
            tempfile.TemporaryDirectory(dir=ASSETS) as draft,
        ):
            if not target.exists():
                LOG.warning("Preparing Whisper for this machine. This takes a few seconds, once.")
                converter = ctranslate2.converters.TransformersConverter(
                    str(source), copy_files=["tokenizer.json"]
                )
                Path(converter.convert(f"{draft}/model", quantization="int8")).replace(target)
    except OSError as error:
        raise ModelError(f"Whisper cannot be prepared in {ASSETS}: {error}. Set HF_HOME.") from None
    return target


class Whisper:
    def __init__(self, model: str = "", threads: int = 0) -> None:
        folder = converted(model)
        self._model = ctranslate2.models.Whisper(
            str(folder), compute_type="int8", intra_threads=threads
        )
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._features = FeatureExtractor(self._model.n_mels)
        task = ["<|en|>", "<|transcribe|>"] if self._model.is_multilingual else []
        self._start = ["<|startoftranscript|>", *task, "<|notimestamps|>"]

    def transcribe(self, samples: Array, hints: Sequence[str] = ()) -> str:
        """Empty unless it is sure that there are words. `hints` are words that may come."""
        padded = np.pad(samples[: WINDOW * RATE], (0, max(0, WINDOW * RATE - len(samples))))
        features = np.ascontiguousarray(
            self._features(padded)[None, :, : WINDOW * FEATURES_PER_SECOND]
        )
        prompt = self._hint_tokens(hints) + self._start
        most_tokens = len(prompt) + SPARE_TOKENS + MOST_TOKENS_PER_SECOND * len(samples) // RATE
        (result,) = self._model.generate(
            ctranslate2.StorageView.from_array(features),
            [prompt],
            beam_size=1,
            max_length=2 * most_tokens,  # CTranslate2 decodes at most half of max_length
            return_scores=True,
            return_no_speech_prob=True,
        )
        text = str(self._tokenizer.decode(result.sequences_ids[0])).strip()
        if result.no_speech_prob > MOST_NO_SPEECH_PROBABILITY:
            return ""
        if (words := set(plain_words(text).split())) and words <= SOUNDS_LIKE_STOP:
            return "Stop."
        if result.scores[0] < LEAST_LOG_PROBABILITY:
            return ""
        repetitive = len(text) > MOST_COMPRESSION * len(zlib.compress(text.encode()))
        if repetitive and not is_stop(text):  # people do say "wait, wait, wait, wait"
            return ""
        return text if re.search(r"\w", text) else ""

    def _hint_tokens(self, hints: Sequence[str]) -> list[str]:
        if not hints:
            return []
        listing = f" {', '.join(hints[:MOST_HINTS])}."
        tokens = self._tokenizer.encode(listing, add_special_tokens=False).tokens
        return ["<|startofprev|>", *tokens[:MOST_HINT_TOKENS]]
