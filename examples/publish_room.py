#!/usr/bin/env python3
"""How to feed the nodes from a stock ROS 2: a cloud with instances, boxes, and the robot's pose.

Run it beside ground.launch.py, with no real robot, then say "go to the chair by the window".
"""

import contextlib

import rclpy
from geometry_msgs.msg import Point, Pose, Quaternion, TransformStamped, Vector3
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from sensor_msgs.msg import PointCloud2, PointField
from sensor_msgs_py.point_cloud2 import create_cloud
from std_msgs.msg import Header
from tf2_ros import TransformBroadcaster
from tf_transformations import quaternion_from_euler
from vision_msgs.msg import BoundingBox3D, Detection3D, Detection3DArray

from languagerefer_ros.simulation.room import furnished_room

FIELDS = [
    PointField(name="x", offset=0, datatype=PointField.FLOAT32, count=1),
    PointField(name="y", offset=4, datatype=PointField.FLOAT32, count=1),
    PointField(name="z", offset=8, datatype=PointField.FLOAT32, count=1),
    PointField(name="rgb", offset=12, datatype=PointField.UINT32, count=1),
    PointField(name="instance", offset=16, datatype=PointField.UINT32, count=1),
]


def xyz(kind, values):
    """An int or a numpy float32 in a float64 field would be corrupted silently."""
    return kind(**dict(zip("xyzw", map(float, values), strict=False)))


class RoomPublisher(Node):
    def __init__(self):
        super().__init__("room_publisher")
        self.room = furnished_room()
        self.clouds = self.create_publisher(PointCloud2, "segmented_cloud", 1)
        self.detections = self.create_publisher(Detection3DArray, "detections", 1)
        self.transforms = TransformBroadcaster(self)
        self.create_timer(1.0, self.publish)

    def publish(self):
        header = Header(stamp=self.get_clock().now().to_msg(), frame_id="map")
        rows, detections = [], []
        for instance, item in enumerate(self.room.objects, 1):  # instance 0 is "no object"
            red, green, blue = map(round, item.color)
            rows += [
                (*point, red << 16 | green << 8 | blue, instance) for point in item.points[:, :3]
            ]
            turn = xyz(Quaternion, quaternion_from_euler(0, 0, item.yaw))
            box = BoundingBox3D(
                center=Pose(position=xyz(Point, item.center), orientation=turn),
                size=xyz(Vector3, item.size),
            )
            detections.append(Detection3D(header=header, id=str(instance), bbox=box))
        self.clouds.publish(create_cloud(header, FIELDS, rows))
        self.detections.publish(Detection3DArray(header=header, detections=detections))

        base, robot = TransformStamped(header=header, child_frame_id="base_link"), self.room.robot
        base.transform.translation = xyz(Vector3, (robot.x, robot.y, 0))
        base.transform.rotation = xyz(Quaternion, quaternion_from_euler(0, 0, robot.yaw))
        self.transforms.sendTransform(base)


if __name__ == "__main__":
    rclpy.init()
    with contextlib.suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(RoomPublisher())
