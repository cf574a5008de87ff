"""Pages to hand on: blocks of text, tables and figures, written as markdown, HTML and LaTeX."""
