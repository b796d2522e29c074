# An upright box in the frame of the message that holds it. Metres and radians.
string id
geometry_msgs/Point center
geometry_msgs/Vector3 size  # full extents along the box's own axes
float64 yaw
string label
LabelScore[] label_scores   # best first; empty where the label is certain
float64[] color             # r, g, b from 0 to 255; empty if unknown
float64 front_yaw           # NaN if it has no known front
bool unconfirmed            # the map has probably changed, and it has not been seen since
string[] also_called        # names that a person has given it
