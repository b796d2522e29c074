# What a person has taught, for labeler_node to keep.
SceneObject[] objects  # with their new labels or names
Room[] rooms
Spot[] spots
string[] forgotten     # names of rooms and spots
