std_msgs/Header header
SceneObject[] objects
float64 floor_z  # roughly the floor's height; NaN if unknown
