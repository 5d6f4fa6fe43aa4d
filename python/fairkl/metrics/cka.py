"""Centered kernel alignment: ⟨K̃, L̃⟩/(‖K̃‖‖L̃‖), or 0 if either side is constant."""

from numpy.typing import ArrayLike

from fairkl._arrays import arrays
from fairkl._bridge import Array, Scalar, matrix, statistic
from fairkl._parameters import LINEAR, Bandwidth, estimator, rbf
from fairkl._samples import paired


def center_gram_unbiased(K: ArrayLike) -> Array:
    """Returns the U-centered form of the square matrix K (Székely and Rizzo, 2014), whose diagonal is 0."""
    (k,) = arrays(K=K)
    return matrix(k.shape, k.dtype, "UCenter", k)


def cka_biased(K_f: ArrayLike, K_q: ArrayLike) -> Scalar:
    """Returns the CKA of two n × n Gram matrices."""
    kf, kq = arrays(K_f=K_f, K_q=K_q)
    return statistic(kf.dtype, "CKAFromGram", kf, kq)


def cka_debiased(K_f: ArrayLike, K_q: ArrayLike) -> Scalar:
    """Returns the CKA of two n × n Gram matrices after U-centering. It needs n ≥ 4, and may be negative."""
    kf, kq = arrays(K_f=K_f, K_q=K_q)
    return statistic(kf.dtype, "CKAFromGram", kf, kq, "Debiased")


def cka_rbf(
    f: ArrayLike, q: ArrayLike, sigma_f: Bandwidth = 1.0, sigma_q: Bandwidth = 1.0, debiased: bool = False
) -> Scalar:
    """Returns the CKA of the paired rows of f and q under RBF kernels."""
    x, y = paired(f, q)
    return statistic(x.dtype, "CKA", rbf("sigma_f", sigma_f), rbf("sigma_q", sigma_q), x, y, estimator(debiased))


def cka_linear(f: ArrayLike, q: ArrayLike, debiased: bool = False) -> Scalar:
    """Returns the CKA of the paired rows of f and q under linear kernels.

    Use the debiased estimator unless there are many more rows than columns.
    """
    x, y = paired(f, q)
    return statistic(x.dtype, "CKA", LINEAR, LINEAR, x, y, estimator(debiased))
