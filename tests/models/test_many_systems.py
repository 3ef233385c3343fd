import numpy as np
import pytest

from pycorelearn.models.reg_tree.least_squares import CUT_OFF, solve_truncated
from pycorelearn.models.reg_tree.many_systems import room_for_systems, solve_many


@pytest.mark.parametrize("n_equations", [1, 2, 5, 6, 20])
def test_systems_solved_together_end_as_each_would_alone(n_equations):
    given = np.random.default_rng(n_equations).normal(size=(6, n_equations, 7))
    given[1], given[2, -1], given[3], given[4, :, 0], given[5, :, 2] = 0, given[2, 0], np.eye(n_equations, 7), 0, 1e-9
    (systems, scratch), solutions, alone = room_for_systems(n_equations, 6), np.empty((6, 6)), np.empty(6)
    systems[:, :, :6] = given.transpose(1, 2, 0)
    with np.errstate(all="ignore"):
        solve_many(systems, CUT_OFF, solutions, scratch)
        for system, solution in zip(given, solutions, strict=True):
            solve_truncated(system.copy(), CUT_OFF, alone, np.empty(7))
            assert solution.tolist() == alone.tolist()
            np.testing.assert_allclose(solution, np.linalg.lstsq(system[:, :-1], system[:, -1], CUT_OFF)[0], atol=1e-9)
