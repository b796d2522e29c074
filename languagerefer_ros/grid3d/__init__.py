"""GRiD-3D (Lee et al. 2022): its data set, its two baselines, and our answerer on it."""
