"""`train`, `predict`, `weights`, `audit` and `agreement`."""
