# For Conda users, in a checkout: `conda env create -f` this file, or `snakemake --sdm conda`.
name: firstmove
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - --editable ../..
