"""The composer that writes the language model's training corpus. It is not installed with mwpgen."""
