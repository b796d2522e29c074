# The parameters that most robots change, at their defaults. docs/parameters.md lists them all.
/**:
  ros__parameters:
    map_frame: map
    base_frame: base_link
    device: auto
    instance_field: instance
    goal_output: auto
    robot_radius: 0.25
    goal_distance: 0.6
    # scene_file: ~/home.yaml  # to remember the objects over a restart
