"""Made-up rooms, and a stand-in for a mobile base with a depth camera and a 2D segmenter."""
