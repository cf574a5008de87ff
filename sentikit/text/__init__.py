"""Tokenise texts, and count their n-grams."""
