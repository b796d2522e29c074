"""From an object to a pose that the robot can reach."""
