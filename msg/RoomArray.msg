std_msgs/Header header
Room[] rooms
