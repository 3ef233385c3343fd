"""Reading a C4.5 or consolidated tree."""

__all__: list[str] = []
