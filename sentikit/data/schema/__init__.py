"""Decide which column is the text, the label, the id or a feature, and build the Dataset."""
