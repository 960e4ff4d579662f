CARGO ?= cargo
SOLO = $(CARGO) run --quiet --package cargo-solo --

# Every problem declares its bounds, or has a generator.
STRESSED = $(notdir $(basename $(wildcard engine/src/bin/*.rs)))
STRESS_FLAGS ?= --count 300

.PHONY: submissions test test-all stress bench starter

# Writes submissions/NAME/main.rs for every problem.
submissions:
	$(SOLO) bundle

# The sample of real builds: each word picks the tests whose names hold it.
SAMPLE = every_fixture shaken:: contest:: cases::crate-diamond cases::crate-edition-temporaries \
	cases::shake-rival cases::squeeze-constant generated::seed-0

# Never writes a submission, so that a stale one fails.
test:
	$(CARGO) test --workspace --exclude tests
	$(CARGO) test --workspace --test cases --test cli --test solvers -- $(SAMPLE)
	$(SOLO) test --require-cases

# Every test but those under Wine, also those that download from crates.io or need a C++ compiler or Python.
test-all:
	$(CARGO) test --workspace --no-fail-fast -- --include-ignored --skip windows::

stress:
	test -n "$(STRESSED)"
	for name in $(STRESSED); do $(SOLO) stress $$name $(STRESS_FLAGS) || exit; done

# Renews the copy of the engine that `cargo solo init` writes.
starter:
	SOLO_RENEW_STARTER=1 $(CARGO) test --package tests --test cli the_copy_of_the_engine

# `make bench ROWS="aplusb words"` runs only those rows.
bench:
	$(CARGO) run --release --manifest-path bench/Cargo.toml --target-dir target/bench -- $(ROWS)
