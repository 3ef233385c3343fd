"""Reading and writing tables, models and option files."""

from pycorelearn.api.tables import read_table

__all__ = ["read_table"]
