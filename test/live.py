"""Real node processes in a namespace of their own."""

import contextlib
import tempfile
from pathlib import Path

from builders import header
from diagnostic_msgs.msg import DiagnosticArray
from languagerefer_ros.action import GoTo
from rclpy.action import ActionClient
from rclpy.duration import Duration

from languagerefer_ros.messages.inputs import transform_message
from languagerefer_ros.nodes.subscriptions import LATCHED
from languagerefer_ros.sandbox.client import Client
from languagerefer_ros.sandbox.processes import private_namespace, running

CONFIG = Path(__file__).parents[1] / "config/ground.yaml"
ALL = ("labeler_node", "grounder_node", "navigator_node")


class System(Client):
    """On the way out it checks that every node ended by itself, with no traceback."""

    def __init__(self):
        super().__init__(private_namespace())
        self.stack, self.processes, self.logs = contextlib.ExitStack(), {}, []
        self.diagnostics = []
        self.create_subscription(
            DiagnosticArray, "/diagnostics", lambda m: self.diagnostics.extend(m.status), 10
        )

    def await_navigator(self):
        """Until it knows where the robot is. DDS may take seconds to discover a new process."""
        self.pause(0.1)
        self.diagnostics.clear()
        self.wait_for(
            lambda: any("no transform" not in state for state in self.states("navigator_node")),
            "the navigator to find the robot",
        )

    def states(self, node):
        """What the node has said on /diagnostics."""
        return [s.message for s in self.diagnostics if s.name == f"{self.get_namespace()}/{node}"]

    def await_state(self, node, words):
        self.diagnostics.clear()
        self.wait_for(lambda: any(words in s for s in self.states(node)), f"{node}: {words!r}")

    def await_nodes(self):
        """Until every node has run its callbacks, however busy the machine is.

        A node sends its diagnostics between them. The first to come may have been on its way.
        """
        self.diagnostics.clear()
        self.wait_for(
            lambda: all(len(self.states(node)) >= 2 for node in self.processes), "each node's turn"
        )

    def await_delivery(self, *publishers):
        """Until the nodes have taken in what these have published."""
        self.wait_for(
            lambda: all(publisher.wait_for_all_acked(Duration()) for publisher in publishers),
            "the messages to be acknowledged",
        )
        self.await_nodes()

    def deliver(self, topic, message, *qos, **options):
        """Like `send`, for a message that must arrive before the test's next step."""
        self.send(topic, message, *qos, **options)
        self.await_delivery(self.outlet(topic, type(message)))

    def stop(self):
        """Say "stop", and wait for its report, which must not fall into the next test."""
        self.heard["navigation"].clear()
        self.say("stop")
        self.await_navigation("cancelled")

    def wait_for(self, condition, what, timeout=60):
        def done():
            ended = [node for node, process in self.processes.items() if process.poll() is not None]
            assert not ended, f"{ended} ended while waiting for {what}"
            return condition()

        super().wait_for(done, what, timeout)

    def start(self, *nodes, **parameters):
        arguments = ["--params-file", str(CONFIG)]
        arguments += [
            part for item in parameters.items() for part in ("-p", "{}:={}".format(*item))
        ]
        for node in nodes:
            self.logs.append(self.stack.enter_context(tempfile.NamedTemporaryFile("a")))  # noqa: SIM115
            process = running(node, self.get_namespace(), arguments, self.logs[-1])
            self.processes[node] = self.stack.enter_context(process)
        return self

    def log(self):
        return "".join(Path(file.name).read_text() for file in self.logs)

    def end(self, node, *signals):
        process = self.processes.pop(node)
        for number in signals:
            process.send_signal(number)
        timeout = 15 if signals else 120  # one that ends by itself may have to import torch first
        self.wait_for(lambda: process.poll() is not None, f"{node} to end", timeout)
        return process.returncode

    def __enter__(self):
        return self

    def __exit__(self, *error):
        with self.stack:
            try:
                codes = [self.end(node, 2) for node in list(self.processes)]
            finally:
                print(log := self.log())
                self.destroy_node()
        assert "Traceback" not in log
        assert not any(codes)

    def place_robot(self, pose):
        self.send("tf_static", transform_message("base_link", pose, header()), LATCHED)
        self.await_navigator()

    def call(self, kind, name, **fields):
        client = self.create_client(kind, name)
        self.wait_for(client.service_is_ready, name)
        self.pause(0.2)
        return self.result(client.call_async(kind.Request(**fields)))

    def result(self, future):
        self.wait_for(future.done, "an answer")
        return future.result()

    def go_to(self, text, feedback=None):
        client = ActionClient(self, GoTo, "go_to")
        self.wait_for(client.server_is_ready, "go_to")
        self.pause(0.5)
        return self.result(client.send_goal_async(GoTo.Goal(text=text), feedback))

    def ending(self, handle):
        response = self.result(handle.get_result_async())
        return response.status, response.result.status

    def replies(self):
        return [reply.data for reply in self.heard["reply"]]

    def labels(self):
        return (
            [item.label for item in self.heard["objects"][-1].objects]
            if self.heard["objects"]
            else []
        )

    def await_status(self, words):
        statuses = self.heard["perception_status"]
        self.wait_for(lambda: statuses and words in statuses[-1].data, f"the status {words!r}")

    def await_navigation(self, status):
        def found():
            return [report for report in self.heard["navigation"] if report.status == status]

        self.wait_for(found, f"the navigation status {status}", 30)
        report = found()[0]
        self.heard["navigation"].clear()
        return report

    def forget(self):
        self.pause(0.3)
        for topic in ("goal_pose", "target_pose", "navigation", "grounding", "reply"):
            self.heard[topic].clear()
