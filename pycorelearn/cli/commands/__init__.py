"""One module per command, named like it. Its docstring is the help; it has `add_arguments(parser)` and `run(args)`.

List a new one in `cli/__init__.py`.
"""
