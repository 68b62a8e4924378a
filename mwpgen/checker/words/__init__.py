"""The word lists, and splitting a story into sentences of words and numbers."""
