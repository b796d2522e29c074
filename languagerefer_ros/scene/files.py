"""Scene files: YAML that people can edit. docs/scenes.md describes the format."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import yaml

from languagerefer_ros.atomic import write_atomically
from languagerefer_ros.documents import is_json, keyed, read_document
from languagerefer_ros.errors import InputError
from languagerefer_ros.scene.objects import Pose2D, Scene, SceneObject

VERSION = 1
_SCENE_KEYS = ("version", "floor_z", "robot", "speaker", "objects")
_OBJECT_KEYS = ("id", "label", "center", "size", "yaw", "front_yaw", "color", "label_scores")


def save_scene(scene: Scene, path: str | Path) -> None:
    """Write all but the points and the map. JSON if the name ends in .json, else YAML."""
    path = Path(path).expanduser()
    if path.is_file() and path.stat().st_size:
        try:
            load_scene(path)
        except InputError:
            raise InputError(f"{path} exists and is not a scene, so it is left alone") from None
    document = {
        "version": VERSION,
        "floor_z": scene.floor_z,
        "robot": scene.robot and asdict(scene.robot),
        "speaker": scene.speaker and asdict(scene.speaker),
        "objects": [
            _given({key: getattr(item, key) for key in _OBJECT_KEYS}) for item in scene.objects
        ],
    }
    if is_json(path):
        text = json.dumps(_given(document), indent=1, ensure_ascii=False)
    else:
        text = yaml.dump(
            _given(document),
            Dumper=_Dumper,
            sort_keys=False,
            default_flow_style=None,
            allow_unicode=True,
        )
    try:
        write_atomically(path, text.encode())
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _given(entries: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in entries.items() if value is not None}


def load_scene(path: str | Path) -> Scene:
    document = read_document(Path(path).expanduser())
    try:
        entries = keyed(document, _SCENE_KEYS, "a scene")
        if str(entries.get("version", VERSION)) not in (str(VERSION), f"{VERSION}.0"):
            raise InputError(
                f"its version is {entries['version']}, and this release reads {VERSION}"
            )
        listed = entries.get("objects")
        if not isinstance(listed, list):
            raise InputError("`objects` must be a list")
        objects = [_object(entry, number) for number, entry in enumerate(listed, 1) if entry]
        robot, speaker = (_pose(entries.get(key), key) for key in ("robot", "speaker"))
        return Scene(objects, robot, speaker, entries.get("floor_z"))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _object(entry: Any, number: int) -> SceneObject:
    entries = _complete(entry, _OBJECT_KEYS, ("center", "size"), f"object number {number}")
    entries.setdefault("id", f"added-{number}")
    return SceneObject(**entries)


def _pose(entry: Any, what: str) -> Pose2D | None:
    return (
        None if entry is None else Pose2D(**_complete(entry, ("x", "y", "yaw"), ("x", "y"), what))
    )


def _complete(
    entry: Any, keys: tuple[str, ...], required: tuple[str, ...], what: str
) -> dict[str, Any]:
    entries = keyed(entry, keys, what)
    if missing := [key for key in required if key not in entries]:
        raise InputError(f"{what} lacks {' and '.join(missing)}")
    return entries
