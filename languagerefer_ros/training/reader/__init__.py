"""Training the reader of sentences."""
