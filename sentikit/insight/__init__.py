"""A summary of customers' opinions: in the terminal, as a page and as a worksheet."""
