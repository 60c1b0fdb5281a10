"""Speed and accuracy beside peers. See docs/development/benchmarks.md."""
