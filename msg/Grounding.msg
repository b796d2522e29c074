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
SceneObject target      # its id is empty unless the status is grounded
float64 confidence
Candidate[] candidates  # best first, whatever the status
Viewpoint viewpoint
string message          # a sentence for the person
bool is_question        # the message asks something, and the next command may answer it
