"""Spoken against typed: Nr3D's dev sentences in synthetic voices, with noise. Then the delay."""

import contextlib
import tempfile
import time
from argparse import ArgumentParser
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import soundfile
import soxr

from languagerefer_ros import Grounder, Labeler, save_scene
from languagerefer_ros.cli.arguments import DATA
from languagerefer_ros.messages.inputs import transform_message
from languagerefer_ros.nodes.subscriptions import LATCHED
from languagerefer_ros.parameters import CORE_NODES
from languagerefer_ros.sandbox.client import Client
from languagerefer_ros.sandbox.processes import private_namespace, private_ros, running
from languagerefer_ros.scene.geometry import Array, evenly
from languagerefer_ros.simulation.room import furnished_room
from languagerefer_ros.speech.audio import RATE
from languagerefer_ros.speech.piper_voice import Voice
from languagerefer_ros.speech.transcripts import transcripts
from languagerefer_ros.speech.whisper import Whisper
from languagerefer_ros.training.data.references import load_nr3d
from languagerefer_ros.training.data.rooms import load_rooms
from languagerefer_ros.training.data.scenes import labelled_scene

VOICES = ("en_US-ljspeech-medium", "en_US-john-medium", "en_GB-cori-high")
SENTENCES, DECIBELS = 200, 10
TIMED = [
    f"{verb} the {thing}."
    for verb in ("Go to", "Could you drive over to")
    for thing in ("chair by the window", "bed", "lamp next to the bed", "refrigerator", "sofa")
]
NEXT_FILE = 0.5  # the least time from a grounding to the start of the voice's next file


def noisy(speech: Array, rng: np.random.Generator) -> Array:
    """With half a second before and after it, all under pink noise from 100 Hz."""
    padded = np.pad(speech, RATE // 2)
    hertz = np.fft.rfftfreq(len(padded), 1 / RATE)
    spectrum = np.fft.rfft(rng.normal(size=len(padded))) * (hertz > 100) / np.sqrt(hertz + 1)
    noise = np.fft.irfft(spectrum, len(padded))
    return (padded + noise * speech.std() / noise.std() / 10 ** (DECIBELS / 20)).astype(np.float32)


def accuracy() -> None:
    grounder, whisper, rng = Grounder.load(), Whisper(), np.random.default_rng(0)
    voices, rooms, references = (
        [Voice(v) for v in VOICES],
        load_rooms(DATA, "dev"),
        load_nr3d(DATA, "dev"),
    )
    right = defaultdict(list)
    for number, index in enumerate(evenly(np.arange(len(references)), SENTENCES)):
        reference, voice = references[index], voices[number % len(voices)]
        scene = labelled_scene(rooms[reference.scan])
        sound = noisy(soxr.resample(voice.speak(reference.text), voice.rate, RATE), rng)
        labels = [name for name, _ in Counter(o.name for o in scene.objects).most_common()]
        heard = {
            "typed": [reference.text],
            "spoken": list(transcripts(sound, whisper)),
            "spoken, with the labels as hints": list(transcripts(sound, whisper, labels)),
        }
        for name, texts in heard.items():
            best = grounder.ground(scene, texts[-1]).candidates[:1] if texts else ()
            right[name].append([int(c.object.id) for c in best] == list(reference.targets))
    for name, cases in right.items():
        print(f"{name:<36}{np.mean(cases):7.1%}  of {len(cases)}")


def delay(folder: Path) -> None:
    room, voice, namespace = Labeler.load().label(furnished_room()), Voice(), private_namespace()
    save_scene(room, folder / "scene.yaml")
    lengths = []
    for number, text in enumerate(["Hello there.", *TIMED]):
        samples = voice.speak(text)
        soundfile.write(folder / f"{number}.wav", samples, voice.rate)
        lengths.append(np.flatnonzero(np.abs(samples) > 0.02)[-1] / voice.rate)
    files = ",".join(str(folder / f"{number}.wav") for number in range(len(lengths)))
    arguments = ["-p", f"scene_file:={folder}/scene.yaml", "-p", f"audio_files:={files}"]
    with private_ros(), tempfile.TemporaryFile() as log, contextlib.ExitStack() as stack:
        for node in (*CORE_NODES, "voice_node"):
            stack.enter_context(running(node, namespace, [*arguments, "-p", "voice:=none"], log))
        client, delays = Client(namespace), []
        assert room.robot
        client.send(
            "tf_static", transform_message("base_link", room.robot, client.header()), LATCHED, 3
        )
        client.wait_for(lambda: client.heard["grounding"], "the first answer")
        for length in lengths[1:]:
            end_of_speech = time.monotonic() + NEXT_FILE + length
            for topic in ("goal_pose", "grounding"):
                client.heard[topic].clear()
            client.wait_for(lambda: client.heard["grounding"], "an answer", 15)
            if (grounding := client.heard["grounding"][0]).status != "grounded":
                print(f"no goal for {grounding.text!r}")
                continue
            client.wait_for(lambda: client.heard["goal_pose"], "a goal", 5)
            delays.append(time.monotonic() - end_of_speech)
    print(f"end of speech to goal: p50 {np.median(delays):.2f} s, worst {max(delays):.2f} s")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("accuracy", "delay"))
    if parser.parse_args().what == "accuracy":
        accuracy()
    else:
        with tempfile.TemporaryDirectory() as folder:
            delay(Path(folder))


if __name__ == "__main__":
    main()
