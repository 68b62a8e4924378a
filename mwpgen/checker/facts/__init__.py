"""What a story is read into: `things` and their holders, and the `record` of entries, rates and stocks."""
