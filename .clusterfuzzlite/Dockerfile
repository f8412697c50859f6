FROM gcr.io/oss-fuzz-base/base-builder-rust
# The image's nightly is older than our rust-version. Its `compile` copies the sources of the default toolchain.
RUN rustup toolchain install 1.95.0 --profile minimal --component rust-src && rustup default 1.95.0
ENV RUSTUP_TOOLCHAIN=1.95.0
# The sanitizers' flags are unstable, and a stable toolchain has their libraries all the same.
ENV RUSTC_BOOTSTRAP=1
COPY . $SRC/worldcodec
WORKDIR $SRC/worldcodec
COPY .clusterfuzzlite/build.sh $SRC/
