"""Sentiment classification: from a folder of reviews to an explained experiment and a model.

Only the names in `__init__.pyi` are public. Each loads on first use, so that importing is instant.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
