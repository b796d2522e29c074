import numpy as np
import pytest
import soundfile
import soxr

from languagerefer_ros import InputError
from languagerefer_ros.cli.main import main
from languagerefer_ros.language.words import plain_words
from languagerefer_ros.speech.audio import RATE, Microphone, read_audio
from languagerefer_ros.speech.transcripts import transcripts


@pytest.mark.parametrize(("name", "rate", "channels"), [("a.wav", 8000, 1), ("a.flac", 48000, 6)])
def test_listen_prints_a_line_an_utterance(voice, tmp_path, capsys, name, rate, channels):
    parts = voice.speak("Go to the window."), np.zeros(voice.rate), voice.speak("Please stop now.")
    samples = soxr.resample(np.concatenate(parts), voice.rate, rate)
    soundfile.write(tmp_path / name, np.tile(samples[:, None] / 2, channels), rate)
    assert main(["listen", str(tmp_path / name)]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert list(map(plain_words, lines)) == ["go to the window", "please stop now"]


def test_silence_noise_and_music_are_no_speech(whisper):
    seconds = np.arange(6 * RATE) / RATE
    notes = 220 * 2 ** (np.array([0, 4, 7, 12, 9, 5])[seconds.astype(int)] / 12)
    music = sum(np.sin(2 * np.pi * notes * k * seconds) / k for k in (1, 2, 3)) * (1 - seconds % 1)
    noise = np.random.default_rng(0).normal(0, 0.1, len(seconds))
    for sound in (seconds * 0, noise, music / 3, seconds[:0]):
        assert list(transcripts(sound.astype(np.float32), whisper)) == []


def test_people_ordering_coffee_move_nothing(data, whisper, grounder, labelled):
    paths = sorted((data / "speech").glob("*.wav"))
    heard = [text for path in paths for text in transcripts(read_audio(path), whisper)]
    assert len(heard) >= len(paths) == 10
    statuses = {grounder.ground(labelled, text).status.value for text in heard}
    assert statuses <= {"not_a_command", "not_found"}


def test_what_is_no_sound_is_named(tmp_path):
    (tmp_path / "notes.wav").write_text("go to the chair")
    with pytest.raises(InputError, match="not WAV"):
        read_audio(tmp_path / "notes.wav")
    with pytest.raises(InputError, match="There is no microphone"):
        Microphone("one that nobody makes")
