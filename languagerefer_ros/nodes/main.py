"""The executables. Signals are caught before anything slow is imported."""

import contextlib
import os
import signal
import sys
import threading
from importlib import import_module

from languagerefer_ros.errors import InputError, ModelError


def labeler_node() -> None:
    _run("labeler", "LabelerNode")


def grounder_node() -> None:
    _run("grounder", "GrounderNode")


def navigator_node() -> None:
    _run("navigator", "NavigatorNode")


def voice_node() -> None:
    _run("voice", "VoiceNode")


def segment_node() -> None:
    _run("segment", "SegmentNode")


def detector_node() -> None:
    _run("detector", "DetectorNode")


def simulator_node() -> None:
    _run("simulator", "SimulatorNode")


def _run(module: str, name: str) -> None:
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stopping.set())
    # The matrices are small: more threads would only spin on the cores that Nav2 needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    import rclpy
    from rclpy.signals import SignalHandlerOptions

    # With rclpy's own handlers, the context would be gone before a goal could be cancelled.
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    code = 0
    try:
        getattr(import_module(f"languagerefer_ros.nodes.{module}"), name)().run(stopping)
    except (InputError, ModelError) as error:
        rclpy.logging.get_logger(f"{module}_node").fatal(str(error))
        code = 1
    except ModuleNotFoundError as error:
        if module != "voice":
            raise
        hint = 'pip install "languagerefer_ros[voice]"'
        rclpy.logging.get_logger("voice_node").fatal(f"The voice needs {error.name}: {hint}.")
        code = 1
    rclpy.shutdown()
    with contextlib.suppress(OSError):
        sys.stdout.flush()
    os._exit(code)  # a worker may be deep in torch, which aborts if Python is torn down around it
