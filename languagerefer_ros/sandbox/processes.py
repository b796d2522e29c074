"""The nodes as child processes, where no real robot can hear them."""

import contextlib
import os
import secrets
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from typing import IO, Any

import rclpy
from rclpy.signals import SignalHandlerOptions

from languagerefer_ros.errors import InputError
from languagerefer_ros.sandbox.isolation import FAST_DDS, instead_of_zenoh, private_environment


@contextlib.contextmanager
def private_ros(domain: str = "") -> Iterator[None]:
    """rclpy on localhost, in a domain that is not the user's. Child processes follow."""
    if instead_of_zenoh():  # too late to change, with rclpy imported
        raise InputError(f"Zenoh cannot be kept to localhost. Set RMW_IMPLEMENTATION={FAST_DDS}.")
    before = dict(os.environ)
    others = [str(n) for n in range(60, 101) if str(n) != before.get("ROS_DOMAIN_ID")]
    for name, value in private_environment(domain or secrets.choice(others)).items():
        os.environ[name] = value
        if not value:
            del os.environ[name]
    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    try:
        yield
    finally:
        rclpy.shutdown()
        os.environ.clear()
        os.environ.update(before)


def private_namespace() -> str:
    """A second fence, should another program have drawn the same domain."""
    return f"/sandbox_{secrets.token_hex(4)}"


@contextlib.contextmanager
def running(
    node: str, namespace: str, arguments: Sequence[str] = (), log: IO[Any] | None = None
) -> Iterator["subprocess.Popen[bytes]"]:
    """One of the executables, which is asked to end on the way out."""
    program = f"from languagerefer_ros.nodes.main import {node}; {node}()"
    command = [sys.executable, "-c", program, "--ros-args", "-r", f"__ns:={namespace}", *arguments]
    process = subprocess.Popen(command, stdout=log, stderr=log)
    try:
        yield process
    finally:
        process.send_signal(signal.SIGINT)
        try:
            process.wait(10)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
