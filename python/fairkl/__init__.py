"""Kernel matrices, HSIC, CKA, MMD and random features, computed by a Go library.

Rows are samples, and a vector is one column. Arguments are any array-like. float32 gives float32, while float64,
mixed or integer input gives float64.
"""

from fairkl import _not_offered, features, gradients, kernels, metrics, ops, streams
from fairkl.features import *
from fairkl.gradients import *
from fairkl.kernels import *
from fairkl.metrics import *
from fairkl.ops import *
from fairkl.streams import *

__version__ = "0.1.0"

__all__ = []
__all__ += features.__all__
__all__ += gradients.__all__
__all__ += kernels.__all__
__all__ += metrics.__all__
__all__ += ops.__all__
__all__ += streams.__all__

_not_offered.explain_missing_names()
