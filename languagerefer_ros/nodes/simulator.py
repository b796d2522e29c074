"""simulator_node: a stand-in for a mobile base, its camera and Nav2, in a made-up flat."""

from __future__ import annotations

import math
from collections import deque
from typing import Any

import numpy as np
from nav2_msgs.action import NavigateToPose
from nav_msgs.msg import OccupancyGrid
from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage
from vision_msgs.msg import Detection2DArray

from languagerefer_ros.messages import camera as messages
from languagerefer_ros.messages.basics import rigid_motion
from languagerefer_ros.messages.inputs import transform_message
from languagerefer_ros.msg import SceneObjectArray
from languagerefer_ros.navigation.space import drawn, obstacles
from languagerefer_ros.nodes.base_node import BaseNode
from languagerefer_ros.nodes.subscriptions import LATCHED
from languagerefer_ros.parameters import SimulatorParameters
from languagerefer_ros.scene import rigid
from languagerefer_ros.scene.objects import Pose2D
from languagerefer_ros.simulation import base, depth_camera, flat
from languagerefer_ros.simulation.point_camera import MOUNT

TICK, TICKS_A_FRAME = 0.05, 6
LAST_STOP_WAIT = 1.5  # seconds
STARTING, LOOKING, READY = "starting", "looking", "ready"  # on `simulator_status`


class SimulatorNode(BaseNode[SimulatorParameters]):
    def __init__(self) -> None:
        super().__init__("simulator_node", SimulatorParameters)
        objects = self._objects = flat.furnished_flat().objects
        corners = np.concatenate([item.corners for item in objects])
        self._map = drawn(obstacles(objects, 0.0, 1.2), corners, 0.0, 0.0)
        self._camera = depth_camera.DepthCamera(objects)
        self._colors = np.array([(130, 112, 92), *(item.color for item in objects)], np.uint8)
        self._pose, self._ticks, self._status = flat.START, 0, ""
        self._route: deque[Pose2D] = deque()
        self._goal: tuple[Any, Future] | None = None
        kinds = dict.fromkeys(("depth", "color", "instances"), Image)
        kinds |= {"camera_info": CameraInfo, "detections_2d": Detection2DArray, "tf": TFMessage}
        self._out = {topic: self.create_publisher(kind, topic, 10) for topic, kind in kinds.items()}
        latched = {"tf_static": TFMessage, "map": OccupancyGrid, "simulator_status": String}
        self._out |= {
            name: self.create_publisher(kind, name, LATCHED) for name, kind in latched.items()
        }
        self._out["map"].publish(messages.map_message(self._map, self.header("map")))
        self._out["tf_static"].publish(
            messages.mount_message("camera", MOUNT, self.header("base_link"))
        )
        self._server = ActionServer(
            self,
            NavigateToPose,
            "navigate_to_pose",
            self._execute,
            callback_group=ReentrantCallbackGroup(),
            cancel_callback=lambda _: CancelResponse.ACCEPT,
        )
        self._set_status(STARTING)
        self.follow(SceneObjectArray, "objects", self._look_around)
        self.every(TICK, self._tick)
        self.get_logger().info("This is a simulator: a stand-in for a base, a camera and Nav2.")

    @property
    def _step(self) -> float:
        return self.settings.simulated_speed * TICK

    def _set_status(self, status: str) -> None:
        self._status = status
        self._out["simulator_status"].publish(String(data=status))

    def _look_around(self, _: Any) -> None:
        """Once the labeler is seeing things: a turn in each room."""
        if self._status == STARTING:
            poses = [self._pose]
            for lookout in flat.LOOKOUTS:
                poses += base.drive(self._map, poses[-1], lookout, self._step) or []
                poses += base.turn(lookout, math.tau, self._step * 0.7)
            self._route = deque(poses)
            self._set_status(LOOKING)

    async def _execute(self, handle: Any) -> Any:
        self._end("abort")  # as Nav2 treats a goal that another replaces
        wanted = handle.request.pose.pose
        goal = rigid.pose_of(rigid_motion(wanted.position, wanted.orientation, may_be_unset=True))
        route, ended = (
            base.drive(self._map, self._pose, goal, self._step),
            Future(executor=self.executor),
        )
        self._goal, self._route = (handle, ended), deque(route or ())
        if route is None:
            self._end("abort")
        return await ended

    def _end(self, how: str) -> None:
        self._route.clear()
        if self._goal:
            (handle, ended), self._goal = self._goal, None
            getattr(handle, how)()
            ended.set_result(NavigateToPose.Result())

    def _tick(self) -> None:
        if self._goal and self._goal[0].is_cancel_requested:
            self._end("canceled")
        elif self._route:
            self._pose = self._route.popleft()
        elif self._goal:
            self._end("succeed")
        elif self._status == LOOKING:
            self._set_status(READY)
            self.get_logger().info("I have looked around. Tell me where to go.")
        header = self.header("map")
        self._out["tf"].publish(transform_message("base_link", self._pose, header))
        self._ticks += 1
        if self._ticks % (TICKS_A_FRAME * (1 if self._route else 3)) == 0:
            header.frame_id = "camera"
            self._photograph(header)

    def _photograph(self, header: Any) -> None:
        place = rigid.planar(self._pose.x, self._pose.y, self._pose.yaw)
        depth, instances = self._camera.images(place @ MOUNT)
        labels = {n: self._objects[n - 1].name for n in np.unique(instances).tolist() if n}
        frame = {
            "camera_info": messages.info_message(
                depth_camera.INTRINSICS, depth_camera.SHAPE, header
            ),
            "depth": messages.image_message(depth, "16UC1", header),
            "color": messages.image_message(self._colors[instances], "rgb8", header),
            "detections_2d": messages.labels_message(labels, header),
            "instances": messages.image_message(instances, "16UC1", header),
        }
        for topic, message in frame.items():
            self._out[topic].publish(message)

    def finish(self) -> None:
        """A real base outlives the launch, so the navigator must be able to see this one stop."""
        if self._goal:
            self.spin_until(lambda: False, LAST_STOP_WAIT)

    def problem(self) -> str:
        return ""
