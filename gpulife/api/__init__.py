"""The classes `Life` and `Pattern`, which `import gpulife` offers to Python programs."""
