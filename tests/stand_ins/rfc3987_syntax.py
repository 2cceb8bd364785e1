"""The real one costs every Jupyter program 2 s to import. jsonschema does without it."""

raise ImportError("left out of the tests")
