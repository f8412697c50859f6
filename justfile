# Crates outside the workspace, each with a lock file of its own.
outside := "codec/python fuzz conformance/adapters/wow-wdl conformance/adapters/wow-wdl/in-process conformance/measure"

# List the recipes.
default:
    @just --list

# Run the tests. Set WORLDCODEC_CORPUS to add real files.
test:
    cargo test --workspace

# Run the property tests for longer, with a new seed unless one is given, and the slow derived faults.
test-long cases="2000" seed=`date +%s`:
    WORLDCODEC_CASES={{cases}} WORLDCODEC_SEED={{seed}} cargo test --release --package worldcodec-conformance --test laws properties
    cargo test --release --package worldcodec-conformance --test oracle -- --ignored

# Run the storage and command-line tests, or `cargo test ARGS`, on a Windows build under Wine.
[positional-arguments]
windows *args:
    .ci/windows test "$@"

# Check formatting, lints and documentation, with warnings denied.
lint:
    .ci/lint

# Format all Rust code.
format:
    for crate in . {{outside}}; do (cd "$crate" && cargo fmt --all); done

# Run each fuzz target, or the named ones, for some seconds. Needs cargo-fuzz.
fuzz seconds="60" *targets:
    fuzz/run.sh {{seconds}} {{targets}}

# Minimise a finding into a regression file that `cargo test` replays.
regress target file:
    fuzz/regress.sh {{quote(target)}} {{quote(file)}}

# Time each format beside a plain copy, and WDL beside wow-wdl.
bench *filter:
    cargo bench --manifest-path conformance/measure/Cargo.toml --bench speed -- {{filter}}

# Time the codec against its limits, in turns, which a busy machine disturbs less.
ratios:
    cargo bench --manifest-path conformance/measure/Cargo.toml --bench ratios

# Show time and memory on ordinary and worst-case files, under a cap of 4 GiB. Needs the Python package.
limits:
    cargo build --release --manifest-path conformance/measure/Cargo.toml --bin limits
    ulimit -v 4194304 && conformance/measure/target/release/limits
    python conformance/measure/growth.py

# Make a CASC install of two million files, and show the time and memory of reading it.
casc:
    cargo run --release --manifest-path conformance/measure/Cargo.toml --bin casc

# Install the Python package in the active environment, and prove it. Needs pytest, mypy and ruff there.
python:
    pip install ./codec/python
    cargo build --release --package worldcodec-cli
    codec/python/prove.sh target/release/worldcodec

# Review changed snapshots. Needs cargo-insta.
review:
    cargo insta test --workspace --review

# Rewrite the generated tables in docs/.
docs:
    UPDATE_DOCS=1 cargo test --package worldcodec-conformance --test docs

# Renew the built-in census from a folder of real files. That changes the suite.
census folder:
    cargo run --release --package worldcodec-conformance --example census -- {{quote(folder)}} zzio_scene_sample.scn >target/census.tsv
    mv target/census.tsv conformance/src/census/built-in.tsv

# Line coverage of the codec. Needs cargo-llvm-cov, and llvm-tools or LLVM_COV and LLVM_PROFDATA.
coverage:
    CARGO_PROFILE_DEV_OPT_LEVEL=0 cargo llvm-cov --workspace --ignore-filename-regex '(^|/)(conformance|derive)/'

# Mutation testing of the codec on a fixed sample: one mutant in every `step`. Needs cargo-mutants.
mutants step="6":
    conformance/measure/mutants.py --step {{step}}

# Score the fuzz targets and the property tests by the planted faults that they find. Needs cargo-fuzz.
planted *options:
    conformance/measure/planted.py {{options}}
