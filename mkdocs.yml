site_name: Modelyard
strict: true
theme: {name: readthedocs, highlightjs: false}
use_directory_urls: false
hooks: [hack/docs_links.py]
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - index.md
  - Tutorial:
      - tutorial.md
      - teams.md
  - Run it:
      - install.md
      - production.md
      - imports.md
      - deployments.md
      - upgrading-models.md
      - checks.md
      - gpus.md
      - clouds.md
      - eks.md
      - gke.md
      - aks.md
      - scaling.md
      - standby.md
      - gateway.md
      - routes.md
      - callers.md
      - capacity.md
      - security.md
      - operations.md
      - backup.md
      - troubleshooting.md
  - Use it:
      - agents.md
      - tools.md
      - vision.md
      - lora.md
      - batch.md
      - hosted.md
      - own-apps.md
  - Reference:
      - resources.md
      - cli.md
      - sdk.md
      - http-api.md
      - text.md
      - models.md
      - embeddings.md
      - speech.md
      - tasks.md
      - vllm.md
      - engine.md
      - changelog.md
  - Design:
      - architecture.md
      - comparison.md
      - benchmarks.md
      - resilience.md
      - contributing.md
