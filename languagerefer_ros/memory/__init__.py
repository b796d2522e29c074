"""From the sightings in each frame to lasting objects."""
