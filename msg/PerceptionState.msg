string LOADING="loading"    # its models
string NO_INPUT="no_input"  # no cloud or boxes have come
string WORKING="working"    # on its first view
string NO_OBJECTS="no_objects"
string READY="ready"
string PROBLEM="problem"    # input is missing or was left out; there may still be objects

string state
string message  # for a person; empty when ready
