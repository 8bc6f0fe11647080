"""Text into vectors: Hugging Face encoders, ONNX Runtime, ELMo, and the cache."""
