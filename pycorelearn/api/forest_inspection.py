"""What a forest says about its attributes and rows."""

__all__: list[str] = []
