"""Training the reference model, and the paper's baseline."""
