# From this folder:  conda env create -f environment.yml,  conda activate gamekit,  gamekit lab
name: gamekit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - pip
  - ipywidgets>=8.1,<9
  - jupyterlab>=4.2,<5
  - matplotlib-base>=3.9.2
  - numba>=0.61
  - pandas>=2.2.2
  - pyarrow>=17
  - scipy>=1.13
  - pip: # gamekit itself, which brings the remaining packages, pythreejs and manifold3d among them
      - .[play]
