"""Whose stock an entry changes (`effects`), and what stocks, deeds and groups come to (`ledger`, `conversion`)."""
