"""ROS messages to and from the core's types. Nothing here imports rclpy."""
