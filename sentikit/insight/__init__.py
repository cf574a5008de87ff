"""`summarise`: how customers feel, why, and what changed, as a page and a worksheet."""
