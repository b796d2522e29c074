"""The data folder, and what is made of it for training."""
