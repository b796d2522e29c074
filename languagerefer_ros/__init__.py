"""Tell a robot where to go: "go to the chair by the window"."""

from importlib import import_module
from pkgutil import extend_path
from typing import TYPE_CHECKING, Any

# The generated `msg`, `srv` and `action` modules are installed apart from a checkout.
__path__ = extend_path(__path__, __name__)

if TYPE_CHECKING:
    from languagerefer_ros.errors import InputError, ModelError
    from languagerefer_ros.files.scene_files import load_scene, save_scene
    from languagerefer_ros.grounding.answer import Answer, Status
    from languagerefer_ros.grounding.grounder import Grounder
    from languagerefer_ros.labeling.labeler import Labeler
    from languagerefer_ros.pipeline.guide import Guide
    from languagerefer_ros.scene.objects import Pose2D, Scene, SceneObject

__all__ = [
    "Answer",
    "Grounder",
    "Guide",
    "InputError",
    "Labeler",
    "ModelError",
    "Pose2D",
    "Scene",
    "SceneObject",
    "Status",
    "load_scene",
    "save_scene",
]

_HOMES = {
    "errors": ("InputError", "ModelError"),
    "grounding.answer": ("Answer", "Status"),
    "grounding.grounder": ("Grounder",),
    "labeling.labeler": ("Labeler",),
    "files.scene_files": ("load_scene", "save_scene"),
    "pipeline.guide": ("Guide",),
    "scene.objects": ("Pose2D", "Scene", "SceneObject"),
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `languagerefer_ros.msg` never loads torch."""
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
