"""Our own ROS messages, to and from the core's types."""

import math
from typing import Any

from geometry_msgs.msg import Point, PoseStamped, Vector3
from std_msgs.msg import Header

from languagerefer_ros import msg
from languagerefer_ros.errors import InputError
from languagerefer_ros.grounding.answer import Answer, Candidate, Status, Viewpoint
from languagerefer_ros.messages import plain
from languagerefer_ros.messages.basics import frame_name, xyz
from languagerefer_ros.navigation.drive import Report
from languagerefer_ros.scene.objects import Pose2D, Scene, SceneObject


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


def object_message(item: SceneObject) -> Any:
    scores = sorted((item.label_scores or {}).items(), key=lambda score: -score[1])
    return msg.SceneObject(
        id=item.id,
        center=Point(x=item.center[0], y=item.center[1], z=item.center[2]),
        size=Vector3(x=item.size[0], y=item.size[1], z=item.size[2]),
        yaw=item.yaw,
        label=item.label or "",
        label_scores=[msg.LabelScore(label=label, probability=p) for label, p in scores],
        color=item.color or (),
        front_yaw=math.nan if item.front_yaw is None else item.front_yaw,
        unconfirmed=item.unconfirmed,
    )


def read_object(message: Any) -> SceneObject:
    return SceneObject(
        message.id,
        xyz(message.center),
        xyz(message.size),
        message.yaw,
        message.label,
        {score.label: score.probability for score in message.label_scores},
        tuple(message.color) or None,
        None if math.isnan(message.front_yaw) else message.front_yaw,
        unconfirmed=message.unconfirmed,
    )


def scene_message(scene: Scene, header: Header) -> Any:
    return msg.SceneObjectArray(
        header=header,
        objects=[object_message(item) for item in scene.objects],
        floor_z=math.nan if scene.floor_z is None else scene.floor_z,
    )


def read_scene(message: Any, map_frame: str) -> Scene:
    if frame_name(message.header.frame_id) != map_frame:
        raise InputError(
            f"The objects are in {message.header.frame_id!r}, but map_frame is {map_frame!r}."
        )
    floor_z = None if math.isnan(message.floor_z) else message.floor_z
    return Scene([read_object(item) for item in message.objects], floor_z=floor_z)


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
    )


def read_answer(message: Any) -> Answer:
    view = message.viewpoint
    return Answer(
        Status(message.status),
        message.message,
        tuple(Candidate(read_object(c.object), c.probability) for c in message.candidates),
        Viewpoint(tuple(view.yaws), tuple(view.probabilities)),
        is_question=message.is_question,
    )


def navigation_message(report: Report, header: Header) -> Any:
    return msg.NavigationStatus(
        header=header,
        text=report.command.text,
        status=report.status.value,
        goal=goal_message(report.goal, header),
        message=report.message,
    )
