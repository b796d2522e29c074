"""`languagerefer doctor`"""

from argparse import Namespace
from collections.abc import Iterator, Mapping
from importlib.util import find_spec
from itertools import chain
from typing import Any

from languagerefer_ros.doctor.findings import Finding, fault, fine, remark
from languagerefer_ros.errors import InputError, ModelError
from languagerefer_ros.files.parameter_files import read_parameter_file
from languagerefer_ros.parameters import (
    NODES,
    GrounderParameters,
    LabelerParameters,
    VoiceParameters,
    from_values,
)

DOWNLOAD = "Run `languagerefer download`, and check the parameters `weights` and `device`."


def run(args: Namespace) -> int:
    values: dict[str, Mapping[str, Any]] = {node: {} for node in NODES}
    values |= read_parameter_file(args.params_file) if args.params_file else {}
    seeing = from_values(LabelerParameters, values["labeler_node"])
    findings = chain(
        _models(seeing, from_values(GrounderParameters, values["grounder_node"])),
        _detector(),
        _audio(from_values(VoiceParameters, values["voice_node"])),
        _robot(args, seeing),
    )
    faults = 0
    for level, subject, state, advice in findings:
        print(f"{level:<6}{subject}: {state} {advice}".rstrip(), flush=True)
        faults += level == "FAULT"
    return int(faults > 0)


def _models(seeing: LabelerParameters, hearing: GrounderParameters) -> Iterator[Finding]:
    import torch

    from languagerefer_ros import Grounder, Labeler
    from languagerefer_ros.simulation.room import furnished_room

    try:
        scene = Labeler.load(seeing.device, weights=seeing.weights).label(furnished_room())
        grounder = Grounder.configured(hearing)
        target = grounder.ground(scene, "go to the bed").target
    except ModelError as error:
        yield fault("models", str(error), DOWNLOAD)
        return
    if target and target.id == "bed":
        yield fine("models", "They find the bed in a made-up room.")
    else:
        yield fault("models", "They miss the bed in a made-up room.", "Try the shipped weights.")
    name = torch.cuda.get_device_name(grounder.device) if grounder.device.type == "cuda" else "cpu"
    state = f"{name}, with {grounder.model.engine}."
    slow = name == "cpu" and grounder.model.engine == "torch"
    advice = "The extra `fast` and a writable HF_HOME make it several times as fast."
    yield remark("device", state, advice) if slow else fine("device", state)


def _detector() -> Iterator[Finding]:
    """Another segmenter may do its work, so nothing here is a fault."""
    from languagerefer_ros.vision import pretrained

    if not pretrained.is_installed():
        yield remark("detector", "It is not installed.", "Add the extra `camera`.")
    elif not pretrained.is_downloaded():
        yield remark("detector", "Its models are not here yet.", "Run `languagerefer download`.")
    else:
        yield fine("detector", "Its models are here.")


def _audio(parameters: VoiceParameters) -> Iterator[Finding]:
    """Commands can be typed, so nothing here is a fault."""
    if not find_spec("faster_whisper"):
        yield remark("voice", "It is not installed.", "Add the extra `voice`.")
        return
    from languagerefer_ros.speech.audio import Microphone
    from languagerefer_ros.speech.whisper import converted

    try:
        yield fine("Whisper", f"In {converted(parameters.whisper)}.")
        microphone = Microphone(parameters.microphone)
        microphone.close()
        yield fine("microphone", microphone.name)
    except ModelError as error:
        yield remark("Whisper", str(error), "")
    except InputError as error:
        yield remark("microphone", str(error), "Plug one in, or set the parameter `microphone`.")
    if not find_spec("piper"):
        yield remark("replies", "They are not spoken.", "Add the extra `speak`.")


def _robot(args: Namespace, frames: LabelerParameters) -> Iterator[Finding]:
    try:
        from languagerefer_ros.doctor.survey import survey
    except ImportError as error:
        yield fault("ROS", f"{error}.", "Source your ROS 2 and your workspace.")
    else:
        yield from survey(f"/{args.namespace.strip('/')}", frames, args.seconds)
