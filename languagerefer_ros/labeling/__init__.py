"""What each object is and which way it faces."""
