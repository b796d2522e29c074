"""Questions about a scene: GRiD-3D's six kinds, answered from labels, fronts and geometry."""
