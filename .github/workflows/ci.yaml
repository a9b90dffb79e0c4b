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
      # A host and a path, such as registry.example.com/ml.
      REGISTRY: ${{ vars.REGISTRY }}
      TAG: ${{ github.ref_name }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with: {python-version: "3.11"}
      - uses: azure/setup-helm@v4
      - name: Make room for the images
        run: sudo rm -rf /usr/local/lib/android /usr/share/dotnet /opt/ghc
      - name: Package the wheel and the chart
        run: hack/package "${REGISTRY:?set the repository variable REGISTRY}" "${TAG#v}"
      - name: Log in
        env:
          LOGIN: ${{ vars.REGISTRY_USER || github.actor }}
          TOKEN: ${{ secrets.REGISTRY_TOKEN || github.token }}
        run: |
          docker login "${REGISTRY%%/*}" --username "$LOGIN" --password-stdin <<<"$TOKEN"
          helm registry login "${REGISTRY%%/*}" --username "$LOGIN" --password-stdin <<<"$TOKEN"
      - name: Publish the images, and then the chart that names them
        run: |
          docker build --push -f operator/Dockerfile -t "$REGISTRY/modelyard-operator:${TAG#v}" .
          docker build --push -f serving_image/Dockerfile -t "$REGISTRY/modelyard-serving:${TAG#v}" .
          docker build --push -f serving_image/Dockerfile --target vllm -t "$REGISTRY/modelyard-vllm:${TAG#v}" .
          helm push dist/modelyard-*.tgz "oci://$REGISTRY/charts"
      - name: Make the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$TAG" dist/* --generate-notes
