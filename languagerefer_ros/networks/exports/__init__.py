"""The fast paths: the torch modules in ONNX Runtime on a CPU, and as CUDA graphs on a GPU."""
