import threading

from rclpy.node import Node

from languagerefer_ros.nodes.worker import Worker


def test_a_job_that_outlives_its_node_ends_without_an_error(ros, monkeypatch):
    errors, may_end = [], threading.Event()
    monkeypatch.setattr(threading, "excepthook", errors.append)
    node = Node("working")
    before = set(threading.enumerate())
    Worker(node).submit(may_end.wait, print)
    (thread,) = set(threading.enumerate()) - before
    node.destroy_node()
    may_end.set()
    thread.join(30)
    assert not thread.is_alive()
    assert not errors
