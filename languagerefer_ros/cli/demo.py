"""`languagerefer demo`"""

import contextlib
import queue
import signal
import sys
import threading
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from languagerefer_ros.demo.animation import save_animation
from languagerefer_ros.demo.visit import SCRIPT, Visit, visit


def run(args: Namespace) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the nodes are ended too
    commands = [*(args.say or ()), *_spoken(args.audio or ())]
    live = args.type or args.microphone
    print("A simulator stands in for the robot. It first looks around a flat.", flush=True)
    with visit(["voice_node"] * args.microphone) as robot:
        print(f"It has seen: {', '.join(robot.look_around())}.\n")
        for text in commands if args.say or args.audio or live else SCRIPT:
            print(f"you: {text}", flush=True)
            robot.say(text)
        if live:
            with contextlib.suppress(KeyboardInterrupt):
                _converse(robot, args.microphone)
    save_animation(args.animation, robot.moments)
    print(f"\nThe animation is {args.animation}.")


def _spoken(files: Sequence[Path]) -> list[str]:
    if not files:
        return []
    from languagerefer_ros.speech.audio import read_audio
    from languagerefer_ros.speech.transcripts import transcripts
    from languagerefer_ros.speech.whisper import Whisper

    recordings, whisper = [read_audio(path) for path in files], Whisper()
    return [text for samples in recordings for text in transcripts(samples, whisper)]


def _converse(robot: Visit, by_voice: bool) -> None:
    how = 'Say "robot, go to the sofa", or type' if by_voice else "Type"
    print(f"{how} a command. Ctrl-D ends the visit.", flush=True)
    lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()

    def read() -> None:
        for line in sys.stdin:
            lines.put(line.strip())
        lines.put(None)

    threading.Thread(target=read, daemon=True).start()
    while True:
        robot.pause(0.1)
        if not lines.empty():
            if (line := lines.get()) is None:
                return
            robot.say(line, wait=not sys.stdin.isatty())
