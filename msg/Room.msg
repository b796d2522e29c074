string name                    # the person's, or else its kind; "room" if that is unclear
bool named_by_user
geometry_msgs/Point center     # z is its floor
geometry_msgs/Point[] outline  # around its furniture, anticlockwise; may be empty
LabelScore[] kinds             # best first
string[] object_ids
