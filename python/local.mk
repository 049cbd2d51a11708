# The Python package is installed by pip: see docs/python.md.
TESTS += t/bindings/python.sh
EXTRA_DIST += t/bindings/python.sh bench/numpy_peers.py bench/python_rows.py bench/torch_peers.py pyproject.toml setup.py python/pyproject.toml \
	python/setup.py python/extension python/jitprim python/tests
