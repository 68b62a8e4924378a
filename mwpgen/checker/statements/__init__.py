"""Reading a statement into facts. `statement` decides its kind, and each kind has a module of its own."""
