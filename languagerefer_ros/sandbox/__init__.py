"""Private ROS domains, and the clients that tests, `play` and the demo use in them."""
