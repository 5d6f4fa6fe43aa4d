# What builds and checks the package. The package itself needs only NumPy.
channels: [conda-forge]
dependencies:
  - python=3.12
  - numpy=2.5
  - libblas=*=*openblas
  - pip
  - setuptools>=70.1
  - pytest
  - ruff=0.16
  - mypy=1.20
  # Their arrays are tested as arguments.
  - jax
  - pandas
  - pytorch=*=cpu_generic*
  # The feature maps are tested in its pipelines.
  - scikit-learn
  # For fairkl.distributed.
  - dask-core
  - distributed
  # The tour draws with it.
  - matplotlib-base
