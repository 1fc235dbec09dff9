# Releases the version in Cargo.toml. The tags point at one commit on top of the branch, whose action.yml
# names the prebuilt image by digest; the branch itself keeps building from the Dockerfile.
name: Release
on:
  workflow_dispatch:
permissions: {}
concurrency:
  group: release
defaults:
  run:
    shell: bash
jobs:
  plan:
    name: Name the release
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    permissions:
      actions: read # looks up this commit's CI run
      contents: read
    outputs:
      version: ${{ steps.names.outputs.version }}
      image: ${{ steps.names.outputs.image }}
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Refuse a commit that has not passed CI
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          passed=$(gh run list --workflow ci.yml --commit "$GITHUB_SHA" --status success --json url --jq length)
          if [ "$passed" = 0 ]; then
            echo "::error::CI has not passed on $GITHUB_SHA; release when it has"
            exit 1
          fi
      - id: names
        name: Read the version and refuse one that is tagged
        run: |
          version=$(sed -n '/^version = /{s/.*"\(.*\)"/\1/p;q}' Cargo.toml)
          if git rev-parse --quiet --verify "refs/tags/v$version"; then
            echo "::error file=Cargo.toml::v$version is already released; raise the version"
            exit 1
          fi
          printf 'version=%s\nimage=ghcr.io/%s\n' "$version" "${GITHUB_REPOSITORY,,}" >> "$GITHUB_OUTPUT"

  build:
    name: Build for ${{ matrix.arch }}
    needs: plan
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    strategy:
      matrix:
        include:
          - { arch: amd64, runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { arch: arm64, runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
    permissions:
      contents: read
      packages: write # pushes this architecture's image
    env:
      TAG: ${{ needs.plan.outputs.image }}:${{ needs.plan.outputs.version }}-${{ matrix.arch }}
      ARCHIVE: signal-verdict-${{ needs.plan.outputs.version }}-${{ matrix.target }}.tar.gz
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - name: Build the image and try it
        run: |
          docker build --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" --tag "$TAG" .
          docker run --rm "$TAG" demo
      - name: Pack the image's binary
        run: |
          docker cp "$(docker create "$TAG"):/usr/local/bin/signal-verdict" .
          tar -czf "$ARCHIVE" signal-verdict LICENSE README.md
      - name: Push the image
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$GH_TOKEN"
          docker push "$TAG"
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7
        with:
          name: binary-${{ matrix.arch }}
          path: ${{ env.ARCHIVE }}
          if-no-files-found: error

  publish:
    name: Publish
    needs: [plan, build]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write # pushes the tags and creates the release
      packages: write # joins the two images under one tag
    env:
      GH_TOKEN: ${{ github.token }}
      VERSION: ${{ needs.plan.outputs.version }}
      TAG: ${{ needs.plan.outputs.image }}:${{ needs.plan.outputs.version }}
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: binary-*
          merge-multiple: true
          path: dist
      - name: Join the images
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$GH_TOKEN"
          docker buildx imagetools create --tag "$TAG" "$TAG-amd64" "$TAG-arm64"
          docker logout ghcr.io
      - name: Pin the image, which users must be able to pull without logging in
        run: |
          if ! manifest=$(docker buildx imagetools inspect "$TAG" --format '{{json .Manifest}}'); then
            echo "::error::Make the package public in its settings on GitHub, then run this job again"
            exit 1
          fi
          .github/pin-image "$TAG@$(jq --raw-output .digest <<< "$manifest")" action.yml
      - name: Tag the version, and move the tag that the example workflows use
        run: |
          moving=$(sed -n 's/.*signal-verdict@\(v[0-9]*\)$/\1/p' examples/workflows/weekly.yml)
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          git commit --message "Pin the image of v$VERSION" action.yml
          gh auth setup-git
          git push --atomic origin "HEAD:refs/tags/v$VERSION" "+HEAD:refs/tags/$moving"
      - name: Create the release
        working-directory: dist
        run: |
          sha256sum -- *.tar.gz > SHA256SUMS
          gh release create "v$VERSION" --verify-tag --generate-notes -- *
