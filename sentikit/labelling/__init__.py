"""The public functions: read the data, check the options, and call the layers below."""
