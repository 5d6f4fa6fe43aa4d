"""Centering and linear solvers."""

from fairkl.ops.centering import center_kernel, centering_matrix
from fairkl.ops.solvers import solve_cg, solve_cholesky

__all__ = ["center_kernel", "centering_matrix", "solve_cg", "solve_cholesky"]
