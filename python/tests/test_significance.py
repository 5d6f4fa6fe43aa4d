import numpy as np
import pytest

from fairkl.kernels import RBF, Delta, FuncKernel, Laplacian, Linear, hsic, mmd
from fairkl.metrics import hsic_gamma_test, hsic_rbf, hsic_test, mmd_rbf, mmd_test

RANDOM = np.random.default_rng(0)
F, Q = RANDOM.normal(size=(80, 3)), RANDOM.normal(size=80)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_p_values_are_exact_fractions(dtype):
    low = np.arange(20, dtype=dtype)
    assert mmd_test(low, low + 100, permutations=99).p_value == 0.01
    assert hsic_test(low, low + 100, permutations=99).p_value == 0.01
    assert hsic_test(low, np.ones_like(low)).p_value == 1


@pytest.mark.parametrize("debiased", [False, True])
def test_statistic_and_null(debiased):
    for result, statistic in [
        (hsic_test(F, Q, debiased=debiased), hsic_rbf(F, Q, "median", "median", debiased)),
        (mmd_test(F[:30], F[30:], debiased=debiased), mmd_rbf(F[:30], F[30:], "median", debiased)),
    ]:
        assert result.statistic == pytest.approx(statistic, abs=1e-13)
        assert result.p_value == (1 + (result.null >= result.statistic).sum()) / 1001


def test_seed_chooses_the_permutations():
    first, again, other = (hsic_test(F, Q, permutations=50, seed=seed).null for seed in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()


def test_gamma_is_near_permutations():
    assert hsic_gamma_test(F, Q).p_value == pytest.approx(hsic_test(F, Q, permutations=5000).p_value, abs=0.05)


@pytest.mark.parametrize("bad", [{"permutations": 0}, {"permutations": 2.5}, {"seed": -1}])
def test_bad_parameters_are_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        mmd_test(Q, Q, **bad)


@pytest.mark.parametrize("kernel", [Laplacian("median"), RBF(2) + 0.1 * Linear(), FuncKernel(np.dot)], ids=repr)
def test_any_kernel(kernel):
    groups = Q > 0
    dependence = pytest.approx(hsic(F, groups, kernel, Delta()))
    assert hsic_test(F, groups, kernel, Delta(), permutations=9).statistic == dependence
    assert hsic_gamma_test(F, groups, kernel_f=kernel, kernel_q=Delta()).statistic == dependence
    assert mmd_test(F[:30], F[30:], kernel, permutations=9).statistic == pytest.approx(mmd(F[:30], F[30:], kernel))
