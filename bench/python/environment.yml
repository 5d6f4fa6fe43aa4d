# The peers, and what builds our own package.
channels: [conda-forge]
dependencies:
  - python=3.12
  - libblas=*=*openblas # PyTorch would otherwise switch NumPy to MKL
  - numpy
  - scikit-learn
  - jax
  - pytorch=*=cpu_generic*
  - hyppo
  - setuptools
