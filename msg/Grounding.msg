string GROUNDED="grounded"
string AMBIGUOUS="ambiguous"
string NOT_FOUND="not_found"
string NOT_A_COMMAND="not_a_command"
string NO_SCENE="no_scene"
string INVALID="invalid"
string CANCELLED="cancelled"
string ANSWERED="answered"

std_msgs/Header header  # stamped when the command came
string text
string status
SceneObject target      # the first stop's object; its id is empty if there is none
float64 confidence
Candidate[] candidates  # best first, whatever the status
Viewpoint viewpoint
string message          # a sentence for the person
bool is_question        # the message asks something, and the next command may answer it
string[] offered_ids    # the candidates that the question names, in its order
Destination[] stops     # in order; empty unless the status is grounded
bool halts              # the running drive must end, even if no new one starts
bool is_follow_up       # the command leaned on the one before: "the other one"
