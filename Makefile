PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin

.PHONY: demo test test-oldest lint pytest bench

.venv/.ready: pyproject.toml
	@echo Setting up .venv, which takes a minute or two.
	@$(PYTHON) -m venv .venv
	@"$(BIN)/pip" install --quiet --editable ".[dev]"
	@"$(BIN)/python" -m compileall -q cli executor formats model queries report solver
	@touch $@

# One screen: a fault in a published text, a proof that its mend works, and the start of a plan for a last move.
demo: export PATH := $(BIN):$(PATH)
demo: .venv/.ready
	ruleproof check chits | grep -B1 -A6 "Rule A7 makes"
	@echo
	ruleproof ask chits/errata --always "defined(jutland)"
	@echo
	ruleproof best hotw --position united-states | sed -n 3,12p

# mypy needs the package's folder to bear the package's name, so it sees the checkout through a link.
lint: .venv/.ready
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	mkdir -p .venv/typecheck
	ln -sfn "$(CURDIR)" .venv/typecheck/ruleproof
	cd .venv/typecheck && "$(BIN)/mypy" --strict --config-file ruleproof/pyproject.toml -p ruleproof \
		--exclude '^ruleproof/(tests|benchmarks|build|fuzz)/'

# Side by side, since mypy uses only one core.
test: .venv/.ready
	$(MAKE) --jobs 2 lint pytest

pytest: .venv/.ready
	"$(BIN)/pytest" -n 2 --dist worksteal

# The tests again, with each dependency at the lowest version that pyproject.toml allows. TESTS=FILE runs just that one.
OLDEST := .venv/oldest

test-oldest:
	$(PYTHON) -m venv $(OLDEST)
	sed -n 's/^    "\([^"]*\)>=\([0-9.]*\).*/\1==\2/p' pyproject.toml > $(OLDEST)/pins.txt
	$(OLDEST)/bin/pip install --quiet --constraint $(OLDEST)/pins.txt --editable ".[dev]"
	$(OLDEST)/bin/pytest -n 2 $(TESTS)

BENCHMARKS ?= whole_checks whole_games conflicts counting risk_odds equilibria bots random_games grids_and_paths wargame_play large_map card_list networks last_move last_turn

# Every benchmark runs even if one fails. BENCHMARKS=counting runs just that one.
bench: .venv/.ready
	"$(BIN)/pip" install --quiet --editable ".[bench]"
	@status=0; for name in $(BENCHMARKS); do "$(BIN)/python" benchmarks/$$name.py || status=1; done; exit $$status
