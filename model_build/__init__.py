"""Build the built-in models from their sources. See README.md in this folder."""
