"""Lets `python -m sentikit` stand for `sentikit`."""

from sentikit.cli import main

if __name__ == "__main__":
    main()
