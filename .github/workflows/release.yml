# A tag such as v0.2.0 builds the program for each desktop, and publishes the site.
name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

env:
  # Where "Copy link" points. Set the repository's variable of this name if the site has a domain of its own.
  UNDERCROFT_SITE: ${{ vars.UNDERCROFT_SITE || format('https://{0}.github.io/{1}/', github.repository_owner, github.event.repository.name) }}
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  desktop:
    strategy:
      matrix:
        include:
          # The older Linux, so that the program needs no newer glibc.
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc }
          - { runner: macos-latest, target: aarch64-apple-darwin }
          - { runner: macos-latest, target: x86_64-apple-darwin }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
      - run: cargo install --locked --path . --target "$TARGET" --root built
      - name: Pack the archive
        run: |
          name="undercroft-$GITHUB_REF_NAME-$TARGET"
          mkdir "$name" archives
          cp -R built/bin/* README.md CHANGELOG.md LICENSE docs "$name"
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "archives/$name.zip" "$name"
          else
            tar -czf "archives/$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: archive-${{ matrix.target }}
          path: archives

  site:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: CHROMIUM=$(command -v google-chrome) web/test
      - uses: actions/upload-pages-artifact@v4
        with:
          path: target/web

  publish:
    needs: [desktop, site]
    runs-on: ubuntu-latest
    permissions:
      contents: write
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: archive-*
          merge-multiple: true
          path: archives
      - id: pages
        uses: actions/deploy-pages@v4
      - run: gh release create "$GITHUB_REF_NAME" archives/* --repo "$GITHUB_REPOSITORY" --verify-tag --notes "CHANGELOG.md in each archive says what is new."
        env:
          GH_TOKEN: ${{ github.token }}
