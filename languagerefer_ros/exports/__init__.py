"""The CPU's fast path: the torch modules, exported once and run by ONNX Runtime."""
