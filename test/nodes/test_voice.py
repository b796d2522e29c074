"""Audio files, the voice, the grounder, the navigator and a simulated base, each a process."""

import math

import soundfile
from builders import by_id, faces
from languagerefer_ros.srv import Ask
from live import ALL, System

from languagerefer_ros.sandbox.watcher import Watcher
from languagerefer_ros.simulation.flat import furnished_flat


def test_a_spoken_command_with_one_question(ros, voice, tmp_path):
    texts = ("Is there a trash can?", "Go to the chair.", "The one by the window.")
    files = [tmp_path / f"{number}.wav" for number in range(len(texts))]
    for path, text in zip(files, texts, strict=True):
        soundfile.write(path, voice.speak(text), voice.rate)
    with System().start(*ALL, "segment_node", "simulator_node") as system:
        robot = Watcher(system)
        system.wait_for(lambda: robot.status == "ready", "the robot's tour", 240)
        assert system.call(Ask, "ask", text="How many chairs are there?").answer == "2"
        system.start("voice_node", audio_files=",".join(map(str, files)), voice="none")
        system.wait_for(lambda: len(system.heard["grounding"]) == 3, "three answers", 120)
        system.await_navigation("arrived")
        system.pause(0.3)
        statuses, pose = [grounding.status for grounding in system.heard["grounding"]], robot.robot
    chair = by_id(furnished_flat(), "chair, by the window")
    assert statuses == ["answered", "ambiguous", "grounded"]
    assert math.dist((pose.x, pose.y), chair.center[:2]) < 1.3
    assert faces(pose, chair)


def test_without_a_microphone_it_lists_the_devices(ros):
    with System().start("voice_node", microphone="absent") as system:
        assert system.end("voice_node") == 1
        assert "There is no microphone" in system.log()
