std_msgs/Header header
SceneObject[] objects
float64 floor_z  # the height of the floor, or of the robot's base; NaN if unknown
Room[] rooms     # those that a person has named; the topic `rooms` has all
Spot[] spots
