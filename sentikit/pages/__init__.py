"""Pages to hand on, as markdown and HTML with their figures and tables.

`page.py` writes any page of blocks. `write.py` makes an evaluation's page, from `sections/`.
"""
