"""Speed, memory and load measurements. Run each as `uv run python -m benchmarks.NAME`."""
