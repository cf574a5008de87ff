"""`inspect`, `rank`, `separable` and `cluster`: look at data, comparing no models."""
