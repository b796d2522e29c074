"""From a camera's depth and masks to points."""
