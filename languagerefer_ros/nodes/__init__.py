"""The ROS nodes: the only code that imports rclpy."""
