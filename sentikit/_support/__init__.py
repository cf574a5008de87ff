"""Atomic files, protected inputs, escaping, tables and progress."""
