# What detector_node can name. A name sent on `look_for` is listed once the search for it has ended.
string[] names
SceneObjectArray found  # what the latest search found in the views that were kept
