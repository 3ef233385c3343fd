"""R's functions that report on a single tree."""

__all__: list[str] = []
