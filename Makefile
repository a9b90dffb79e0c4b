SHELL := bash
BIN := .venv/bin
# Threads that spin while they wait would starve the other half's. In file order, the longest groups start first.
# The tests start Python hundreds of times, so it keeps its bytecode.
TWO_AT_A_TIME := OMP_WAIT_POLICY=PASSIVE PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n 2 --dist loadgroup --no-loadscope-reorder
LOCK := $(BIN)/uv pip compile --python-version 3.11 --python-platform x86_64-manylinux_2_34 --no-annotate \
	--custom-compile-command 'make lock' --quiet

.PHONY: help install demo test quick test-long test-faults test-hostile test-fuzz soak test-vllm test-cuda test-vllm-image gpu-report gpu-wheels bench lint docs format generate lock clean
.NOTPARALLEL:

help: ## List the tasks
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile | expand -t 17

install: ## Make .venv, with modelyard and every extra that the tests use
	@hack/install python

demo: ## Start a real cluster, install the chart, deploy examples/chat.yaml and stream an answer
	@hack/demo

test: lint docs ## Install what is needed, then run lint, types, the docs' build and the tests
	$(TWO_AT_A_TIME) -m 'not (long or cuda or vllm)'

quick: install ## Run the tests that are quick and need no cluster, root or download
	$(TWO_AT_A_TIME) -m 'not (apiserver or e2e or model or slow or long or cuda or vllm)'

test-long: install ## Run the tests that take minutes each: journeys in the sandbox, and fresh installs
	$(BIN)/pytest -m long --ignore tests/e2e/test_faults.py --ignore tests/e2e/test_hostile.py

test-faults: install ## Kill, corrupt and delete things in the sandbox, under streaming load
	$(BIN)/pytest -rP tests/e2e/test_faults.py

test-hostile: install ## Search for each task's costliest requests, against real pods in the sandbox
	$(BIN)/pytest -rP tests/e2e/test_hostile.py

test-fuzz: install ## Run the property tests with FACTOR times their examples, 20 when left out
	FUZZ_FACTOR=$(or $(FACTOR),20) $(TWO_AT_A_TIME) --timeout 3600 $$(grep -rl support.seeded --include 'test_*.py' tests)

soak: install ## Send a mix of requests for 15 minutes, and print the idle server's size every five
	$(BIN)/python -m benchmarks.soak $(ARGS)

test-vllm: install ## Run the routes' tests and vLLM's own with engine: vllm, on a CPU build of vLLM
	@hack/install vllm
	MODELYARD_VLLM_PYTHON="$(CURDIR)/.sandbox/vllm/bin/python" $(BIN)/pytest tests/serving/{routes,vllm} --engine vllm

test-cuda: install ## Check all of the GPU's code: on a GPU if there is one, and else as far as none is needed
	$(TWO_AT_A_TIME) tests/serving/gpu tests/serving/engine/test_{attention,linear_kernels,layer_split}.py

test-vllm-image: install ## Build the vllm image, whose last step checks it, with VLLM_VERSION if given; needs root and 50 GB
	@hack/install control-plane && hack/install node
	hack/cluster/images build-vllm

gpu-report: ## Compare the GPU's logits with transformers', and time it; ARGS=--tiny needs no GPU
	@hack/gpu-report $(ARGS)

gpu-wheels: install ## Download what gpu-report needs beside torch and transformers, for PYTHON_VERSION (3.12)
	$(BIN)/pip download --quiet --dest .gpu-wheels --only-binary :all: -c constraints.txt \
		--python-version $(or $(PYTHON_VERSION),3.12) pydantic prometheus-client pillow

bench: install ## Measure speed and memory; ARGS='--peer NAME=URL' adds a server, '--beside 0.2.0' a release
	$(BIN)/python -m benchmarks.throughput $(ARGS)

lint: install ## Run ruff, mypy and import-linter
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

docs: install ## Build the docs into site/, in strict mode
	$(BIN)/mkdocs build

format: install ## Let ruff fix what it can
	$(BIN)/ruff format
	$(BIN)/ruff check --fix

generate: install ## Write the CRDs and the reference pages from the SDK's models
	$(BIN)/python hack/generate.py

lock: install ## Pin every package in lock.txt and vllm.txt; ARGS=--upgrade takes the newest releases
	$(LOCK) pyproject.toml --all-extras --generate-hashes --output-file lock.txt $(ARGS)
	sed '/--hash/d; s/ \\$$//' lock.txt >constraints.txt
	$(LOCK) serving_image/vllm.in --generate-hashes --output-file serving_image/vllm.txt $(ARGS)

clean: ## Stop the sandbox, and remove .venv and .sandbox
	hack/sandbox down
	rm -rf .venv .sandbox
