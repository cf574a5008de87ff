"""Strings to tokens to counted terms."""
