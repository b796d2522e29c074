"""Training the labeler."""
