"""The stages from a camera's pictures to a segmented cloud."""
