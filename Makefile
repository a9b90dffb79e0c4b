BIN := .venv/bin

.PHONY: help install demo test quick lint format generate clean
.NOTPARALLEL:

help: ## List the tasks
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile | expand -t 12

install: ## Make .venv, with modelyard and every extra that the tests use
	@hack/install python

demo: ## Start a real cluster, install the chart, deploy examples/chat.yaml and stream an answer
	@hack/demo

test: lint ## Install what is needed, then run lint, types and all tests
	$(BIN)/pytest

quick: install ## Run the tests that need no cluster, no root and no downloaded model
	$(BIN)/pytest -m 'not (apiserver or e2e or model)'

lint: install ## Run ruff, mypy and import-linter
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

format: install ## Let ruff fix what it can
	$(BIN)/ruff format
	$(BIN)/ruff check --fix

generate: install ## Write the CRDs and the reference pages from the SDK's models
	$(BIN)/python hack/generate.py

clean: ## Stop the sandbox, and remove .venv and .sandbox
	hack/sandbox down
	rm -rf .venv .sandbox
