"""A whole trained model as one record, and all that is worked out from one. `CoreModel` is its public face."""
