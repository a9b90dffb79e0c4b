# Build from the repository root:
#   docker build -f operator/Dockerfile -t modelyard-operator:0.3.0 .
# Any base with python3 (3.11 or newer) and its venv module will do.
ARG BASE_IMAGE=docker.io/library/python:3.12-slim
FROM ${BASE_IMAGE}

WORKDIR /app
# uv checks each download against lock.txt's hashes. pip takes no hashes as constraints.
COPY pyproject.toml constraints.txt lock.txt ./
RUN python3 -m venv /opt/venv \
 && /opt/venv/bin/pip install --no-cache-dir -c constraints.txt uv \
 && /opt/venv/bin/uv pip install --python /opt/venv --no-cache --compile-bytecode \
      -c lock.txt -r pyproject.toml --extra operator \
 && /opt/venv/bin/pip uninstall --yes uv

COPY sdk/modelyard modelyard
COPY sdk/modelyard_common modelyard_common
COPY operator/modelyard_gateway modelyard_gateway
COPY operator/modelyard_operator modelyard_operator
RUN chmod -R a+rX /app && python3 -m compileall -q /app

ENV PATH=/opt/venv/bin:/usr/local/bin:/usr/bin:/bin PYTHONPATH=/app PYTHONUNBUFFERED=1
USER 65532:65532
CMD ["python", "-m", "modelyard_operator"]
