"""File formats: tables as people and R save them, and the archive that holds a saved model."""
