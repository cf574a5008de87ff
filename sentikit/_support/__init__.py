"""What any part may need: atomic files, compiled loops, threads, progress and tables."""
