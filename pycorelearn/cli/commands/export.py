"""Write a saved model as an ONNX graph or as an SQL query, to predict without Python.

The output's ending, .onnx or .sql, chooses the format. Without an output, the query is printed.

examples:
  pycorelearn export fraud.pcl -o fraud.onnx
  pycorelearn export fraud.pcl -o fraud.sql --table claims --dialect postgresql --keep id
"""

import argparse

from pycorelearn.cli import arguments, outputs
from pycorelearn.errors import OptionError
from pycorelearn.io.disk import as_path
from pycorelearn.io.export.onnx_file import write_onnx
from pycorelearn.io.export.sql import model_as_sql
from pycorelearn.io.export.sql_dialects import DIALECTS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_saved_model(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="a name that ends in .onnx or .sql")
    parser.add_argument("--table", metavar="NAME", help="SQL: the table or view to predict (default: data)")
    parser.add_argument("--schema", metavar="NAME", help="SQL: the schema that holds it")
    parser.add_argument("--dialect", metavar="NAME", help=f"SQL: one of {', '.join(DIALECTS)} (default: duckdb)")
    parser.add_argument(
        "--keep", action="append", metavar="COLUMN", help="SQL: copy a column, such as an id; repeatable"
    )
    arguments.add_options(parser, example="smoothingType=2")
    arguments.add_cost_matrix(parser, "choose the class with the least expected cost")


def run(args: argparse.Namespace) -> None:
    outputs.check([args.output], [args.saved_model, args.cost_matrix])
    ending = ".sql" if args.output is None else as_path(args.output).suffix.lower()
    if ending not in (".onnx", ".sql"):
        raise OptionError(f"The output {args.output!r} must end in .onnx or .sql.")
    for_sql = [f"--{flag}" for flag in ("table", "schema", "dialect", "keep") if getattr(args, flag) is not None]
    if ending == ".onnx" and for_sql:
        raise OptionError(f"{for_sql[0]} is for SQL, and the output is ONNX.")
    options, model = arguments.options(args), arguments.saved_model(args)
    trained = model.trained.with_options(options).with_costs(arguments.cost_matrix(args, model.classes))
    if ending == ".onnx":
        write_onnx(trained, args.output)
        return
    table = [name for name in (args.schema, "data" if args.table is None else args.table) if name is not None]
    outputs.write_text(model_as_sql(trained, table, args.dialect or "duckdb", args.keep or []) + "\n", args.output)
