name: shadebox

on: [push, pull_request]

permissions:
  contents: read

env:
  SHADEBOX_GIT: "{url}"
  SHADEBOX_REV: "{commit}"

jobs:
  shadebox:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5

      - name: Install Mesa for software rendering
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends libegl1 libegl-mesa0 libgl1-mesa-dri

      - uses: actions/cache@v5
        id: cache
        with:
          path: ~/.cargo/bin/shadebox
          key: shadebox-${{ env.SHADEBOX_REV }}-ubuntu-24.04

      - name: Install shadebox
        if: steps.cache.outputs.cache-hit != 'true'
        run: |
          rustup update stable --no-self-update
          cargo install --locked --git "$SHADEBOX_GIT" --rev "$SHADEBOX_REV" shadebox

      - name: Compile the pack across its options
        run: shadebox check . --sweep --format github

      - name: Compare the shots with their references
        if: ${{ !cancelled() }}
        run: shadebox test . --format github

      - name: Upload the failure report
        if: failure()
        uses: actions/upload-artifact@v5
        with:
          name: shadebox-report
          path: shadebox-report
          if-no-files-found: ignore
