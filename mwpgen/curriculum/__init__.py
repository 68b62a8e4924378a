"""What is taught and what it is about: standards, situation types, themes and their scenes."""
