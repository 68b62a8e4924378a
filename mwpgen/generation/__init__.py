"""Writing problems: prompts, the model runtime and the write-and-check loop."""
