"""Speed, as ratios to a peer in the same run. Start with `python -m benchmarks`."""
