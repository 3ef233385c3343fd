"""The stand-in against CORElearn: values, types, attributes, formal arguments, and the next random number."""

from parity_tests.reference import R_SCRIPTS
from tests.r_package.running import installed_in, output_of


def test_results_have_the_values_and_shapes_of_corelearn(ask_r, tmp_path):
    theirs, library = list(ask_r("r_results")), installed_in(tmp_path)
    code = "library(CORElearn); source(commandArgs(TRUE)); writeLines(r_results())"
    assert output_of("-e", code, R_SCRIPTS / "r_package.R", library=library).splitlines() == theirs
