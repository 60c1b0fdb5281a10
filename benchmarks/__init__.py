"""Speed and accuracy beside peers. See docs/performance.md."""
