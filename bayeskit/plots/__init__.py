"""The book's one theme, and the figures that chapters share. Each takes and returns matplotlib Axes."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
