"""Parsing a sentence into plain clauses: `sentences` parses, `rewriting` simplifies, `syntax` is the result."""
