"""The same counts and gradients, over Dask partitions."""
