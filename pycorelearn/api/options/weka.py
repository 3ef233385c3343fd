"""The options of C4.5 and of consolidated trees."""

from pycorelearn.api.options.option import Option, Shorthand

OPTIONS: tuple[Option, ...] = ()
SHORTHANDS: tuple[Shorthand, ...] = ()
