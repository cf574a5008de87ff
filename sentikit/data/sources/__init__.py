"""Where data comes from: paths, archives, named corpora, the Hub and Python objects."""
