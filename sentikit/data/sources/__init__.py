"""Where bytes come from: folders, archives, compressed files, named corpora and the Hub."""
