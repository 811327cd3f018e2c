"""The slow, plain reference that the GPU is tested against."""
