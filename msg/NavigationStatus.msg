string SENT="sent"
string ARRIVED="arrived"
string UNREACHABLE="unreachable"
string CANCELLED="cancelled"
string FAILED="failed"

std_msgs/Header header
string text                     # the command
string status
geometry_msgs/PoseStamped goal  # its frame_id is empty if there is none
string message
