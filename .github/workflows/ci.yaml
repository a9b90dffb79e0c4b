name: CI

on:
  pull_request:
  push:
    branches: [main]
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with: {python-version: "3.11"}
      - uses: mamba-org/setup-micromamba@v2
      - name: Make room for torch and both images
        run: sudo rm -rf /usr/local/lib/android /usr/share/dotnet /opt/ghc
      - name: Test, as root for the sandbox cluster
        run: sudo --preserve-env env "PATH=$PATH" "LD_LIBRARY_PATH=$LD_LIBRARY_PATH" .ci/run

  publish:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    permissions:
      contents: write
      packages: write
    env:
      TAG: ${{ github.ref_name }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with: {python-version: "3.11"}
      - uses: azure/setup-helm@v4
      - name: Make room for the images
        run: sudo rm -rf /usr/local/lib/android /usr/share/dotnet /opt/ghc
      - name: Take the repository's own registry, unless the variable REGISTRY names another
        run: echo "REGISTRY=${NAMED:-ghcr.io/${GITHUB_REPOSITORY,,}}" >>"$GITHUB_ENV"
        env:
          NAMED: ${{ vars.REGISTRY }}
      - name: Log in
        env:
          LOGIN: ${{ vars.REGISTRY_USER || github.actor }}
          TOKEN: ${{ secrets.REGISTRY_TOKEN || github.token }}
        run: |
          docker login "${REGISTRY%%/*}" --username "$LOGIN" --password-stdin <<<"$TOKEN"
          helm registry login "${REGISTRY%%/*}" --username "$LOGIN" --password-stdin <<<"$TOKEN"
      - name: Publish
        run: hack/publish "$REGISTRY" "${TAG#v}"
      - name: Make the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$TAG" dist/* --generate-notes
