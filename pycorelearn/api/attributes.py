"""Ranking and discretizing attributes."""

__all__: list[str] = []
