# Attaches binaries and wheels to a tag's release. Nothing goes to a registry.
name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  wheels:
    strategy:
      matrix:
        platform:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
          - { os: macos-latest, target: universal2-apple-darwin }
        package: [conformance/cli, codec/python]
    runs-on: ${{ matrix.platform.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.x"
      - uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: "1.95"
          target: ${{ matrix.platform.target }}
          manylinux: auto
          args: --release --out wheels --manifest-path ${{ matrix.package }}/Cargo.toml
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ strategy.job-index }}
          path: wheels/*.whl
          if-no-files-found: error
  release:
    needs: wheels
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          path: assets
          merge-multiple: true
      - name: Take each binary out of its wheel
        run: |
          for wheel in assets/worldcodec_cli-*.whl; do
            platform=${wheel##*-}
            # A wheel for both of macOS's processors has a tag for each ahead of its own.
            [[ $platform != *universal2* ]] || platform=macosx_universal2
            folder=worldcodec-$GITHUB_REF_NAME-${platform%%.*}
            unzip -j "$wheel" '*.data/scripts/*' -d "$folder"
            cp README.md LICENSE-* "$folder"
            zip -r "assets/$folder.zip" "$folder"
          done
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes assets/*
        env:
          GH_TOKEN: ${{ github.token }}
