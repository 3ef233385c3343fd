"""Reading and writing tables, models and option files."""

__all__: list[str] = []
