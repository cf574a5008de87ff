"""Wilson's (1927) interval for a share p of n trials:

(p + z²/2n ± z · √(p(1 − p)/n + z²/4n²)) / (1 + z²/n)
"""

from statistics import NormalDist

import numpy as np

from sentikit._support.types import Array, Floats

Z_95 = NormalDist().inv_cdf(0.975)


def wilson(p: Floats | float, n: Array | int, z: float = Z_95) -> tuple[Floats, Floats]:
    """Return the low and high ends, by default at 95%. With no trials they are 0 and 1.

    >>> np.round(wilson(81 / 263, 263), 4).tolist()  # Newcombe (1998).
    [0.2553, 0.3662]
    """
    centre, spread = n * p + z**2 / 2, z * np.sqrt(n * p * (1 - p) + z**2 / 4)
    low, high = (centre - spread) / (n + z**2), (centre + spread) / (n + z**2)
    return np.clip(low, 0, p), np.clip(high, p, 1)
