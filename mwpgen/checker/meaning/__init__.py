"""What a clause's phrases mean: who is meant (`references`), in which role (`frames`), and what amount (`values`)."""
