"""Our own messages for answers and drives, to and from the core's types."""

from typing import Any

from geometry_msgs.msg import PoseStamped
from std_msgs.msg import Header

from languagerefer_ros import msg
from languagerefer_ros.errors import InputError
from languagerefer_ros.grounding.answer import Answer, Candidate, Status, Viewpoint
from languagerefer_ros.messages import plain
from languagerefer_ros.messages.scenes import (
    nan_if_none,
    none_if_nan,
    object_message,
    outline_message,
    read_object,
    read_outline,
)
from languagerefer_ros.navigation.drive import Report
from languagerefer_ros.scene.destinations import Destination, NearObject, NearPoint, Recall, Step
from languagerefer_ros.scene.objects import Pose2D, SceneObject


def pose(x: float, y: float, z: float, yaw: float) -> Any:
    return plain.to_ros(plain.pose(x, y, z, yaw))


def vector(x: float, y: float, z: float) -> Any:
    return plain.to_ros(plain.vector(x, y, z))


def goal_message(goal: Pose2D | None, header: Header) -> Any:
    if goal is None:
        return PoseStamped()
    return PoseStamped(header=header, pose=pose(goal.x, goal.y, 0.0, goal.yaw))


def target_message(target: SceneObject, header: Header) -> Any:
    """At the box's centre, facing the object's front where it has one."""
    yaw = target.yaw if target.front_yaw is None else target.front_yaw
    return PoseStamped(header=header, pose=pose(*target.center, yaw))


def grounding_message(text: str, answer: Answer, header: Header) -> Any:
    view = answer.viewpoint
    return msg.Grounding(
        header=header,
        text=text,
        status=answer.status.value,
        target=object_message(answer.target) if answer.target else msg.SceneObject(),
        confidence=answer.confidence,
        candidates=[
            msg.Candidate(object=object_message(c.object), probability=c.probability)
            for c in answer.candidates
        ],
        viewpoint=msg.Viewpoint(yaw=view.yaw, yaws=view.yaws, probabilities=view.probabilities),
        message=answer.message,
        is_question=answer.is_question,
        stops=[_destination_message(stop) for stop in answer.route],
        offered_ids=[item.id for item in answer.offered],
        halts=answer.halts,
        is_follow_up=answer.is_follow_up,
    )


def read_answer(message: Any) -> Answer:
    view = message.viewpoint
    candidates = tuple(Candidate(read_object(c.object), c.probability) for c in message.candidates)
    by_id = {candidate.object.id: candidate.object for candidate in candidates}
    return Answer(
        Status(message.status),
        message.message,
        candidates,
        Viewpoint(tuple(view.yaws), tuple(view.probabilities)),
        is_question=message.is_question,
        stops=tuple(map(_read_destination, message.stops)),
        offered=tuple(by_id[i] for i in message.offered_ids if i in by_id),
        halts=message.halts,
        is_follow_up=message.is_follow_up,
    )


def _destination_message(stop: Destination) -> Any:
    kinds = msg.Destination
    if isinstance(stop, Recall):
        return msg.Destination(kind=stop.value)
    if isinstance(stop, Step):
        kind = kinds.HEADING if stop.is_heading else kinds.STEP
        x, y, yaw = float(stop.forward), float(stop.left), float(stop.turn)
        return msg.Destination(kind=kind, name=stop.name, x=x, y=y, yaw=yaw)
    if isinstance(stop, NearPoint):
        return msg.Destination(
            kind=kinds.POINT,
            name=stop.name,
            x=float(stop.x),
            y=float(stop.y),
            yaw=nan_if_none(stop.yaw),
            distance=float(stop.reach),
            outline=outline_message(stop.outline),
        )
    return msg.Destination(
        kind=kinds.OBJECT,
        name=stop.name,
        object=object_message(stop.target),
        yaw=nan_if_none(stop.bearing),
        distance=nan_if_none(stop.distance),
        is_guess=stop.is_guess,
    )


def _read_destination(message: Any) -> Destination:
    name, yaw, distance = message.name, none_if_nan(message.yaw), none_if_nan(message.distance)
    if message.kind == message.OBJECT:
        return NearObject(name, read_object(message.object), yaw, distance, message.is_guess)
    if message.kind == message.POINT:
        outline = read_outline(message.outline)
        return NearPoint(name, message.x, message.y, distance or 0.0, yaw, outline)
    if message.kind in (message.STEP, message.HEADING):
        return Step(name, message.x, message.y, yaw or 0.0, message.kind == message.HEADING)
    try:
        return Recall(message.kind)
    except ValueError:
        raise InputError(f"A grounding has a stop of the unknown kind {message.kind!r}.") from None


def navigation_message(report: Report, header: Header) -> Any:
    return msg.NavigationStatus(
        header=header,
        text=report.command.text,
        status=report.status.value,
        goal=goal_message(report.goal, header),
        message=report.message,
    )
