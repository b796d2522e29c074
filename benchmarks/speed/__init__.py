"""Time through each interface, beside the paper's pipeline: python -m benchmarks.speed"""
