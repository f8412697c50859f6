FROM gcr.io/oss-fuzz-base/base-builder-rust
COPY . $SRC/worldcodec
WORKDIR $SRC/worldcodec
COPY .clusterfuzzlite/build.sh $SRC/
