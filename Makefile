PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test docs

demo: .venv/.installed-app
	$(BIN)/sinewy demo

test: .venv/.installed-dev
	$(BIN)/pytest -q -n 2 --dist loadfile

docs: .venv/.installed-dev
	$(BIN)/mkdocs build --strict

# The stem names an extra: the demo does without PyTorch.
.venv/.installed-%: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e ".[$*]"
	touch $@
