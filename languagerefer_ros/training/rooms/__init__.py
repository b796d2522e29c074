"""Training the classifier of room kinds."""
