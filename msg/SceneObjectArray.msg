std_msgs/Header header
SceneObject[] objects
float64 floor_z  # the height of the floor, or of the robot's base; NaN if unknown
