"""Speed, memory and quality measurements. docs/performance.md has the results."""
