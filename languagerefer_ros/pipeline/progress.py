"""What `perception_status` says while there is no scene and no fault."""

LOADING = "The labeler is loading its models."
WORKING = "The labeler is working on its first view."
NOTHING_YET = "No cloud or boxes have come yet, on segmented_cloud, detections or boxes."
NO_OBJECTS = "The clouds and boxes so far hold no objects."
NO_LABELER = "Nothing has come on `objects`. Is labeler_node running?"

# A command waits for a scene that is on its way. An empty status means that there is one.
SCENE_IS_COMING = (LOADING, WORKING, "")
