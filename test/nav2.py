"""Nav2's two actions over real ROS, behaving as 1.3.13 does, and a base that they move."""

import math

from nav2_msgs.action import NavigateToPose
from rclpy.action import ActionClient, ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future

from languagerefer_ros import Pose2D
from languagerefer_ros.messages.inputs import transform_message

TICK = 0.05


class Server:
    """One action, which runs until it is cancelled, replaced, or ended by the test."""

    def __init__(self, node, name):
        self.node, self.name, self.goals = node, name, []
        self.accepts = self.cancels = True
        self.serve()
        self.timer = node.create_timer(TICK, self.tick)

    @property
    def is_active(self):
        return self.server is not None and self._end is not None

    def serve(self):
        self._end = None
        self.server = ActionServer(
            self.node,
            NavigateToPose,  # a request to cancel is the same for every type
            self.name,
            self._execute,
            callback_group=ReentrantCallbackGroup(),
            goal_callback=lambda _: GoalResponse.ACCEPT if self.accepts else GoalResponse.REJECT,
            cancel_callback=lambda _: (
                CancelResponse.ACCEPT if self.cancels else CancelResponse.REJECT
            ),
        )

    async def _execute(self, handle):
        if self.is_active:
            self.finish("abort")  # as Nav2 treats a goal that another replaces
        self.goals.append(handle)
        self._end = Future(executor=self.node.executor)
        self.started()
        return await self._end

    def started(self):
        pass

    def tick(self):
        if self.is_active and self.goals[-1].is_cancel_requested:
            self.finish("canceled")

    def finish(self, how, **result):
        getattr(self.goals[-1], how)()
        end, self._end = self._end, None
        end.set_result(NavigateToPose.Result(**result))

    def crash(self):
        if self.server:
            self.server.destroy()
            self.server = None

    def close(self):
        self.node.pause(0.2)
        self.node.destroy_timer(self.timer)
        self.crash()


class Nav2(Server):
    """`navigate_to_pose`. Its controller is a server of its own, which outlives a failure."""

    def __init__(self, node, *, reads_goal_pose=False):
        self.controller, self.gives_feedback = Server(node, "follow_path"), True
        self.cancels_controller = True  # Nav2 fails to, when a cancel comes as it sends a new path
        super().__init__(node, "navigate_to_pose")
        self._paths = ActionClient(node, NavigateToPose, "follow_path")
        self._others = ActionClient(node, NavigateToPose, "navigate_to_pose")
        self._forwarded = len(node.heard["goal_pose"]) if reads_goal_pose else None
        clients = self._paths, self._others
        node.wait_for(lambda: all(client.server_is_ready() for client in clients), "Nav2's actions")
        node.await_nodes()

    def started(self):
        self.send_path()

    def send_path(self):
        self._paths.send_goal_async(NavigateToPose.Goal())

    def tick(self):
        poses = self.node.heard["goal_pose"]
        if self._forwarded is not None and len(poses) > self._forwarded:
            self._others.send_goal_async(NavigateToPose.Goal(pose=poses[self._forwarded]))
            self._forwarded += 1
        super().tick()
        if self.is_active and self.gives_feedback:
            self.goals[-1].publish_feedback(NavigateToPose.Feedback(distance_remaining=4.5))

    def finish(self, how, **result):
        ends_controller = how == "succeed" or (how == "canceled" and self.cancels_controller)
        if ends_controller and self.controller.is_active:
            self.controller.finish("abort")
        super().finish(how, **result)

    def arrive(self):
        goal = self.goals[-1].request.pose.pose
        yaw = 2 * math.atan2(goal.orientation.z, goal.orientation.w)
        self.node.place_robot(Pose2D(goal.position.x, goal.position.y, yaw))
        self.finish("succeed")

    def send_other_goal(self):
        """As RViz or another program would."""
        count = len(self.goals)
        self._others.send_goal_async(NavigateToPose.Goal())
        self.await_goals(count + 1)

    def await_goals(self, count):
        self.node.wait_for(lambda: len(self.goals) == count, f"goal number {count}", 30)
        self.node.wait_for(lambda: self.controller.is_active, "the controller", 30)

    def close(self):
        super().close()
        self.controller.close()
        self._paths.destroy()
        self._others.destroy()


class Base:
    """Publishes odometry, and rolls along x while `is_driven()` holds."""

    SPEED = 0.2

    def __init__(self, node):
        self.node, self.x = node, 0.0
        self.is_driven, self.is_publishing, self.stamp_age = lambda: False, True, 0
        self._publisher = node.outlet("tf", type(self._message()))
        node.create_timer(TICK, self._tick)

    def _message(self):
        header = self.node.header("odom")
        header.stamp.sec -= self.stamp_age
        return transform_message("base_link", Pose2D(self.x, 0.0), header)

    def _tick(self):
        if self.is_driven():
            self.x += self.SPEED * TICK
        if self.is_publishing:
            self._publisher.publish(self._message())

    def await_movement(self):
        start = self.x
        self.node.wait_for(lambda: self.x > start + 0.15, "the robot to move", 30)
