# Pruning uploads each corpus under the name that fuzzing does, and a run keeps only its first upload of a name.
name: Prune the fuzzers' corpora
on:
  schedule:
    - cron: "17 6 * * *"
  workflow_dispatch:
permissions: read-all
jobs:
  prune:
    runs-on: ubuntu-latest
    steps:
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: rust
          sanitizer: address
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          mode: prune
          sanitizer: address
          fuzz-seconds: 600
          github-token: ${{ secrets.GITHUB_TOKEN }}
