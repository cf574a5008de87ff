"""An Evaluation to markdown, figures and tables."""
