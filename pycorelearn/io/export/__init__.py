"""A model as an ONNX graph or an SQL query. `prediction.py` states the calculation once, for either `Backend`."""
