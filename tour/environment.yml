# What tour.py needs beside the fairkl package.
channels: [conda-forge]
dependencies:
  - matplotlib-base
