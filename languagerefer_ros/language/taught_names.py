"""Reading a sentence that holds a taught name. The name may be any words, so it is hidden first."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

from languagerefer_ros.language.intent import (
    AtObject,
    Go,
    Intent,
    LessonKind,
    Mention,
    Query,
    Teach,
)
from languagerefer_ros.scene.objects import Scene
from languagerefer_ros.scene.places import name_key

STAND_IN = "statue"  # a plain noun that the reader knows, and few rooms hold


def pattern_of(name: str) -> re.Pattern[str]:
    """It matches the name with or without an article, apostrophes and hyphens."""
    words = ("['\u2019]?".join(map(re.escape, word)) for word in name_key(name).split())
    return re.compile(r"\b(?:the |my |our )?" + r"[\W_]+".join(words) + r"\b", re.IGNORECASE)


def read_with_names(read: Callable[[str], Intent], text: str, scene: Scene) -> Intent:
    names = [place.name for place in scene.places]
    names += [name for item in scene.objects for name in item.also_called]
    said = [
        name for name in names if name_key(name) in name_key(text) and pattern_of(name).search(text)
    ]
    if said and STAND_IN not in text.lower():
        name = max(said, key=len)
        if intent := _restored(read(pattern_of(name).sub(f"the {STAND_IN}", text)), name):
            return intent
    return read(text)


def _restored(intent: Intent, name: str) -> Intent | None:
    """None unless the stand-in came out as a whole place, and nowhere else."""

    def is_stand_in(thing: object) -> bool:
        return isinstance(thing, Mention) and name_key(thing.description) == STAND_IN

    restored: Intent = intent
    if isinstance(intent, Go):
        stops = tuple(
            replace(stop, thing=Mention(name))
            if isinstance(stop, AtObject) and is_stand_in(stop.thing)
            else stop
            for stop in intent.stops
        )
        restored = replace(intent, stops=stops)
    elif isinstance(intent, Query) and is_stand_in(intent.thing):
        restored = replace(intent, thing=Mention(name))
    elif isinstance(intent, Teach) and intent.kind is LessonKind.FORGET and intent.name == STAND_IN:
        restored = replace(intent, name=name)
    return restored if restored != intent and STAND_IN not in repr(restored) else None
