std_msgs/Header header
BoundingBox3D[] boxes
