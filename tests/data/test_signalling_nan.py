import numpy as np

import pycorelearn as cl


def test_the_missing_value_of_r_is_like_any_other():
    """Its bits are those of a signalling NaN."""
    data = cl.example_data()[["outcome"]].assign(x=lambda frame: np.arange(len(frame)) % 7.0)
    values = data["x"].to_numpy(copy=True)
    values[::5] = np.nan
    expected = cl.discretize("outcome", data.assign(x=values), "equalWidth")["x"]
    values.view(np.uint64)[::5] = 0x7FF00000000007A2
    np.testing.assert_array_equal(cl.discretize("outcome", data.assign(x=values), "equalWidth")["x"], expected)
