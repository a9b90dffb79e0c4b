# Build from the repository root:
#   docker build -f serving_image/Dockerfile -t modelyard-serving:0.1.0 .
# Any base with python3 (3.11 or newer) and its venv module will do: torch's wheels bring their
# own CUDA libraries, and the driver comes from the node.
ARG BASE_IMAGE=docker.io/library/python:3.12-slim
FROM ${BASE_IMAGE}

# Empty takes torch's default build, which runs on CUDA and on the CPU. "cpu" is several GB smaller.
ARG TORCH_BACKEND=

WORKDIR /app
COPY pyproject.toml constraints.txt ./
RUN python3 -m venv /opt/venv \
 && /opt/venv/bin/pip install --no-cache-dir -c constraints.txt uv \
 && /opt/venv/bin/uv pip install --python /opt/venv --no-cache --compile-bytecode \
      ${TORCH_BACKEND:+--torch-backend=$TORCH_BACKEND} \
      -c constraints.txt -r pyproject.toml --extra serving \
 && /opt/venv/bin/pip uninstall --yes uv

COPY sdk/modelyard modelyard
COPY serving_image/modelyard_serving modelyard_serving
RUN chmod -R a+rX /app && python3 -m compileall -q /app

# HOME and USER let any user id run with a read-only root and no passwd entry.
# LD_LIBRARY_PATH is where GKE mounts the driver.
ENV PATH=/opt/venv/bin:/usr/local/bin:/usr/bin:/bin PYTHONPATH=/app PYTHONUNBUFFERED=1 \
    HOME=/tmp USER=modelyard HF_HUB_DISABLE_TELEMETRY=1 \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility LD_LIBRARY_PATH=/usr/local/nvidia/lib64
USER 65532:65532
EXPOSE 8000
CMD ["python", "-m", "modelyard_serving"]
