CARGO ?= cargo
SOLO = $(CARGO) run --quiet --package cargo-solo --

# Every problem declares its bounds, or has a generator.
STRESSED = $(notdir $(basename $(wildcard engine/src/bin/*.rs)))
STRESS_FLAGS ?= --count 300

.PHONY: submissions test test-crates stress bench starter

# Writes submissions/NAME/main.rs for every problem.
submissions:
	$(SOLO) bundle

# Never writes a submission, so that a stale one fails.
test:
	$(CARGO) test --workspace
	$(SOLO) test --require-cases

# The tests that download from crates.io.
test-crates:
	$(CARGO) test --package tests -- --ignored

stress:
	test -n "$(STRESSED)"
	for name in $(STRESSED); do $(SOLO) stress $$name $(STRESS_FLAGS) || exit; done

# Renews the copy of the engine that `cargo solo init` writes.
starter:
	SOLO_RENEW_STARTER=1 $(CARGO) test --package tests --test cli the_copy_of_the_engine

# `make bench ROWS="aplusb words"` runs only those rows.
bench:
	$(CARGO) run --release --manifest-path bench/Cargo.toml --target-dir target/bench -- $(ROWS)
