"""What the neural networks share: layers, weights files, the model hub, and exports."""
