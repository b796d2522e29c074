"""What each command of a recording should come to. docs/replay.md describes the file."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

from languagerefer_ros.errors import InputError
from languagerefer_ros.files.atomic import back_up, write_atomically
from languagerefer_ros.files.documents import (
    decoded,
    is_json,
    keyed,
    parsed,
    read_bytes,
    read_document,
    refuse_degrees,
)
from languagerefer_ros.files.outline import Outline, Passage
from languagerefer_ros.grounding.answer import Status
from languagerefer_ros.language.words import plain_words
from languagerefer_ros.pipeline.result import Result
from languagerefer_ros.scene.geometry import wrap
from languagerefer_ros.scene.objects import plain_name

VERSION = 1
UNREACHABLE = "unreachable"
STATUSES = (*(status.value for status in Status), UNREACHABLE)
RIGHT, ASKED, WRONG = "right", "asked", "wrong"
GOAL_RADIANS = 0.4


@dataclass(frozen=True)
class Expectation:
    text: str
    status: str = Status.GROUNDED.value
    time: float | None = None  # seconds from the recording's start
    follow_up: bool = False
    label: str | None = None
    center: Sequence[float] | None = None
    within: float = 0.3
    goal: Sequence[float] | None = None  # x, y, and perhaps yaw
    goal_within: float = 0.3

    def verdict(self, result: Result) -> tuple[str, str]:
        """Right, asked or wrong, and why. Whatever picks no place has merely asked."""
        target, status = result.answer.target, _status(result)
        unexpected = f"expected {self.status}, got {status}"
        if not result.answer.route:
            return (RIGHT, "") if status == self.status else (ASKED, unexpected)
        if self.status not in (Status.GROUNDED, UNREACHABLE):
            return WRONG, unexpected
        name = target.name if target else "place"
        if self.label and plain_name(self.label) != name:
            return WRONG, f"expected the {self.label}, got the {name}"
        if self.center:
            center = result.center
            off = math.dist(self.center, center[: len(self.center)]) if center else math.inf
            if off > self.within:
                return WRONG, f"the {name} is {off:.2f} m from the expected centre"
        if self.status == UNREACHABLE and status != UNREACHABLE:
            return WRONG, unexpected
        return self._goal_verdict(result) if self.goal else (RIGHT, "")

    def _goal_verdict(self, result: Result) -> tuple[str, str]:
        assert self.goal
        if result.goal is None:
            return WRONG, f"there is no goal. {result.no_goal}".strip()
        if (off := math.dist(self.goal[:2], (result.goal.x, result.goal.y))) > self.goal_within:
            return WRONG, f"the goal is {off:.2f} m from the expected one"
        if any(abs(wrap(yaw - result.goal.yaw)) > GOAL_RADIANS for yaw in self.goal[2:]):
            return WRONG, "the goal faces another way"
        return RIGHT, ""

    def updated(self, result: Result) -> Expectation:
        target, goal = result.answer.target, result.goal
        return replace(
            self,
            status=_status(result),
            label=target.name if target and self.label else None,
            center=_rounded(result.center) if result.answer.route and result.center else None,
            goal=_rounded((goal.x, goal.y, goal.yaw)) if goal else None,
        )


def _status(result: Result) -> str:
    return UNREACHABLE if result.unreachable else result.answer.status.value


def _rounded(values: Iterable[float]) -> list[float]:
    return [round(value, 3) for value in values]


def read_expectations(path: Path) -> list[Expectation]:
    document = read_document(path)
    try:
        entries = keyed(document, ("version", "commands"), "the file")
        if entries.get("version", VERSION) not in (VERSION, str(VERSION)):
            raise InputError(
                f"its version is {entries['version']}, and this release reads {VERSION}"
            )
        if not isinstance(listed := entries.get("commands"), list) or not any(listed):
            raise InputError("`commands` must be a list with at least one entry")
        return [_expectation(entry, number) for number, entry in enumerate(listed, 1) if entry]
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _expectation(entry: Any, number: int) -> Expectation:
    where = f"command number {number}"
    given = keyed(entry, [field.name for field in fields(Expectation)], where)
    if "text" not in given:
        raise InputError(f"{where} lacks text")
    try:
        return Expectation(**dict(_checked(given)))
    except InputError as error:
        raise InputError(f"{where}, {given['text']!r}: {error}") from None


def _checked(given: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in given.items():
        if key in ("text", "label"):  # YAML reads a bare yes or no as a truth value
            words = ("yes" if value else "no") if isinstance(value, bool) else str(value)
            yield key, " ".join(words.split())
        elif key == "status":
            if (status := plain_words(str(value)).replace(" ", "_")) not in STATUSES:
                raise InputError(f"status must be one of {', '.join(STATUSES)}, not {value!r}")
            yield key, status
        elif key == "follow_up":
            if not isinstance(value, bool):
                raise InputError(f"follow_up must be true or false, not {value!r}")
            yield key, value
        elif key in ("center", "goal"):
            yield key, _place(key, value)
        elif (number := _number(key, value)) < 0:
            raise InputError(f"{key} must not be negative")
        else:
            yield key, number


def _place(key: str, value: Any) -> list[float]:
    names = ("x", "y", "z" if key == "center" else "yaw")
    if isinstance(value, dict) and {"x", "y"} <= (parts := keyed(value, names, key)).keys():
        value = [parts[name] for name in names if name in parts]
    if not isinstance(value, list) or len(value) not in (2, 3):
        raise InputError(f"{key} must be [{', '.join(names)}], not {value!r}")
    place = [_number(key, part) for part in value]
    if key == "goal" and len(place) == 3:
        refuse_degrees(place[2], "the goal's yaw")
    return place


def _number(key: str, value: Any) -> float:
    try:
        if math.isfinite(number := float(value)):
            return number
    except (TypeError, ValueError):
        pass
    raise InputError(f"{key} must be a number, not {value!r}")


def write_expectations(
    path: Path, expectations: Iterable[Expectation], before: Sequence[Expectation] = ()
) -> None:
    """Update the file that `before` was read from. Comments and unchanged entries stay as typed.

    A file that changes is kept beside it as .bak, since a person may have corrected its values.
    """
    old = read_bytes(path) if path.exists() else b""
    if old and read_expectations(path) != list(before):
        raise InputError(f"{path} was edited during the run, so it is left alone. Run it again.")
    text = "" if is_json(path) else decoded(old)
    outline = Outline.of(parsed(old, path) or {}, "commands", text)
    updated, entries = iter(expectations), []
    for passage in outline.entries:
        if passage.value and (new := next(updated)) != _expectation(passage.value, 0):
            passage = passage.holding(_entry(new))
        entries.append(passage)
    entries += [Passage(_entry(new)) for new in updated]
    if old and entries == list(outline.entries):
        return
    outline = outline.holding({"version": VERSION}, entries)
    if old:
        back_up(path, old)
    write_atomically(path, (outline.as_json() if is_json(path) else outline.as_yaml()).encode())


def _entry(expectation: Expectation) -> dict[str, Any]:
    usual, given = asdict(Expectation("", status="")), asdict(expectation)
    return {key: value for key, value in given.items() if value != usual[key] or key == "text"}
