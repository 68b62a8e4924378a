"""Solving the facts (`system`), refusing what is senseless or left out, and putting the answer into words."""
