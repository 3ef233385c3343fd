"""Cross-validation, calibration and generated data."""

__all__: list[str] = []
