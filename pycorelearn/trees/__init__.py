"""The parts of CORElearn's trees: flat storage, split search, growth, routing and smoothing."""
