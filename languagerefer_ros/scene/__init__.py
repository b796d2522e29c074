"""Objects, the room's frame, memory of what was seen, scene files and pictures."""
