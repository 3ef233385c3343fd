"""File formats: tables as people and programs save them, the model file, and R's files."""
