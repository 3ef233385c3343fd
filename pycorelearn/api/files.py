"""Reading and writing tables, models and option files."""

from pycorelearn.api.option_files import paramCoreIO
from pycorelearn.api.r_forests import loadRF, saveRF
from pycorelearn.api.saved_models import load
from pycorelearn.api.saved_models import save as save
from pycorelearn.api.tables import read_table

__all__ = ["load", "loadRF", "paramCoreIO", "read_table", "saveRF"]
