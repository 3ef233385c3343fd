import numpy as np
import pytest

import pycorelearn as cl
from pycorelearn.errors import OptionError


@pytest.mark.parametrize("form", [np.array, list, lambda state: state.astype(float), lambda state: state.view("u4")])
def test_the_stream_goes_on_from_a_state(form):
    cl.set_seed(1)
    cl.runif(700)
    state, expected = cl.get_random_state(), cl.runif(700)
    cl.set_random_state(form(state))
    np.testing.assert_array_equal(cl.runif(700), expected)


def test_the_state_of_another_generator_is_a_seed():
    def draws(last_word):
        with pytest.warns(cl.CoreLearnWarning, match="will not equal CORElearn's"):
            cl.set_random_state([10407, 1, 2, 3, 4, 5, last_word])
        return cl.runif(3).tolist()

    assert draws(6) == draws(6) != draws(-6)


@pytest.mark.parametrize("state", [1, [], [10403, 624, 1], [10403, 625, *[1] * 624], [10403, 1, *[0] * 624], [7, 0.5]])
def test_a_bad_state_is_refused_and_changes_nothing(state):
    before = cl.get_random_state()
    with pytest.raises(OptionError, match="state must be"):
        cl.set_random_state(state)
    np.testing.assert_array_equal(cl.get_random_state(), before)
