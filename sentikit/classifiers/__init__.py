"""A matrix to scores; one algorithm a file."""
