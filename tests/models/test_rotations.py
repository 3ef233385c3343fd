import numpy as np
import pytest

from pycorelearn.models.reg_tree.rotations import orthogonalize, orthogonalize_many


@pytest.mark.parametrize("n_rows", [1, 2, 5])
def test_systems_rotated_together_end_as_each_would_alone(n_rows):
    systems = np.random.default_rng(n_rows).normal(size=(n_rows, 7, 6))
    systems[:, :, 1], systems[-1, :, 2], systems[:, :, 3] = 0, systems[0, :, 2], np.eye(n_rows, 7)
    together, squares = systems.copy(), np.zeros((n_rows, 6))
    with np.errstate(all="ignore"):
        orthogonalize_many(together, squares, 5, np.zeros((4, 6)))
    for s in range(5):
        alone, own_squares = systems[:, :, s].copy(), np.zeros(n_rows)
        orthogonalize(alone, own_squares)
        assert (together[:, :, s] == alone).all()
        assert (squares[:, s] == own_squares).all()
        expected = np.linalg.svd(systems[:, :-1, s], compute_uv=False) ** 2
        np.testing.assert_allclose(np.sort(own_squares)[::-1], expected, atol=1e-12)
    assert (together[:, :, 5] == systems[:, :, 5]).all()
