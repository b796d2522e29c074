# One stop of a command, before the navigator has chosen a pose for it. Metres and radians.
string OBJECT="object"    # near `object`
string POINT="point"      # the free pose nearest to x and y: a room or a taught spot
string STEP="step"        # x forward, y to the left, and a turn by yaw
string HEADING="heading"  # a turn to yaw
string BACK="back"        # where the last drive began
string START="start"      # where the robot was switched on
string RESUME="resume"    # what was left of the last drive

string kind
string name
SceneObject object
float64 x
float64 y
float64 yaw       # of an object: from its centre to the side that is wanted. NaN for any
float64 distance  # from an object's box, or NaN; the most that a pose may be from a point
geometry_msgs/Point[] outline  # of the area around a point; may be empty
bool is_guess     # of an object: on arrival, the robot asks whether it is the one
