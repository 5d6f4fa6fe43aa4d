"""JAX, with each job compiled ahead of time as a whole."""

from functools import partial, reduce

import jax
import jax.numpy as jnp
import jax.scipy.linalg
import jax.scipy.sparse.linalg
import numpy as np
from answers import Answers
from job import CG_ITERATIONS, CG_TOLERANCE, Array, Call, Job

jax.config.update("jax_platforms", "cpu")
jax.config.update("jax_cpu_enable_async_dispatch", False)  # handing a call to another thread only adds to its time


class Jax(Answers):
    xp = jnp
    about = f"JAX {jax.__version__}"

    def prepare(self, job: Job, arrays: list[np.ndarray]) -> Call | None:
        # XLA's median is a full sort, which takes seconds where the other peers take milliseconds.
        if not self.offers(job) or job.kernel.median or job.function == "median":
            return None
        if job.function in ("hsic_test", "mmd_test", "minibatch_cka", "stream_cka"):  # these draw or loop in Python
            return None
        jax.config.update("jax_enable_x64", job.precision == "float64")
        jax.clear_caches()
        inputs = jax.block_until_ready(self.inputs(job, arrays))
        if job.function == "embed":  # an argument, or XLA could draw the weights while compiling
            inputs.append(jax.random.key(0))
        function = partial(getattr(self, job.differentiated or job.function), job)
        compiled = jax.jit(jax.value_and_grad(function) if job.differentiated else function).lower(*inputs).compile()
        if job.differentiated:
            return lambda: jax.block_until_ready(compiled(*inputs))
        return lambda: compiled(*inputs).block_until_ready()

    def in_place(self, function: str, a: Array, *arguments: float) -> Array:
        return getattr(jnp, function)(a, *arguments)

    def manhattan(self, x: Array, y: Array) -> Array:
        """XLA fuses a sum of columns into one loop, and is slower to reduce over a short axis."""
        return sum(jnp.abs(a[:, None] - b) for a, b in zip(x.T, y.T, strict=True))

    def equal_rows(self, x: Array) -> Array:
        return reduce(jnp.logical_and, (a[:, None] == a for a in x.T)).astype(x.dtype)

    def dot(self, a: Array, b: Array) -> Array:
        return (a * b).sum()

    def with_diagonal(self, k: Array, value: float) -> Array:
        return jnp.where(jnp.eye(len(k), dtype=bool), value, k)

    def embed(self, job: Job, x: Array, key: Array) -> Array:
        self.keys = jax.random.split(key)
        return super().embed(job, x)

    def draw(self, x: Array, count: int) -> tuple[Array, Array]:
        return jax.random.normal(self.keys[0], (x.shape[1], count)), jax.random.uniform(self.keys[1], (count,))

    def whiten(self, a: Array, b: Array) -> Array:
        return jax.scipy.linalg.solve_triangular(jnp.linalg.cholesky(a), b, lower=True)

    def solve_cholesky(self, job: Job, a: Array, b: Array) -> Array:
        return jax.scipy.linalg.cho_solve((jnp.linalg.cholesky(a, symmetrize_input=False), True), b)

    def solve_cg(self, job: Job, a: Array, b: Array) -> Array:
        return jax.scipy.sparse.linalg.cg(a, b, tol=CG_TOLERANCE, maxiter=CG_ITERATIONS)[0]
