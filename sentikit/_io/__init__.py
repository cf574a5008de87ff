"""Atomic files, escaping, tables and progress."""
