# Build from the repository root:
#   docker build -f serving_image/Dockerfile -t modelyard-serving:0.3.0 .
#   docker build -f serving_image/Dockerfile --target vllm -t modelyard-vllm:0.3.0 .
# Any Debian base with python3 (3.11 or newer), its headers and its venv module will do: torch's
# wheels bring their own CUDA libraries, and the driver comes from the node.
ARG BASE_IMAGE=docker.io/library/python:3.12-slim
FROM ${BASE_IMAGE} AS packages

# To build the CPU kernels below. At run time, for `compile: true` and Triton's launchers.
RUN command -v g++ || { apt-get update && apt-get install --yes --no-install-recommends g++ \
 && rm -rf /var/lib/apt/lists/*; }

# Empty takes torch's default build, which runs on CUDA and on the CPU. "cpu" is several GB smaller.
ARG TORCH_BACKEND=
# Empty leaves torchvision out, for a mirror that has no build of it to match torch's.
ARG VISION=yes
# lock.txt has the hashes of torch's default build only. Any value here leaves torch's unchecked.
ARG OTHER_TORCH=$TORCH_BACKEND

WORKDIR /app
# uv checks each download against lock.txt's hashes. pip takes no hashes as constraints.
COPY pyproject.toml constraints.txt lock.txt ./
RUN { [ -z "$OTHER_TORCH" ] || sed -Ei '/^torch(vision)?==/,/[^\\]$/{/--hash/d; s/ \\$//}' lock.txt; } \
 && python3 -m venv /opt/venv \
 && /opt/venv/bin/pip install --no-cache-dir -c constraints.txt uv \
 && /opt/venv/bin/uv pip install --python /opt/venv --no-cache --compile-bytecode \
      ${TORCH_BACKEND:+--torch-backend=$TORCH_BACKEND} \
      -c lock.txt -r pyproject.toml --extra serving ${VISION:+--extra vision} \
 && /opt/venv/bin/pip uninstall --yes uv

# HOME and USER let any user id run with a read-only root and no passwd entry.
# LD_LIBRARY_PATH is where GKE mounts the driver.
ENV PATH=/opt/venv/bin:/usr/local/bin:/usr/bin:/bin PYTHONPATH=/app PYTHONUNBUFFERED=1 \
    HOME=/tmp USER=modelyard HF_HUB_DISABLE_TELEMETRY=1 \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility LD_LIBRARY_PATH=/usr/local/nvidia/lib64
EXPOSE 8000
CMD ["python", "-m", "modelyard_serving"]

FROM packages AS builtin
COPY sdk/modelyard modelyard
COPY sdk/modelyard_common modelyard_common
COPY serving_image/modelyard_serving modelyard_serving
RUN python -m modelyard_serving.kernels.cpu.build && chmod -R a+rX /app && python3 -m compileall -q /app
USER 65532:65532

# For text models on GPUs. vLLM pins its own torch and transformers, so it gets an environment of its own.
FROM packages AS vllm
# Another release than vllm.txt's. Its packages have no hashes to check.
ARG VLLM_VERSION=
# The kernels that FlashInfer cannot compile, from its own index. If empty, a pod on Blackwell downloads them.
ARG DOWNLOAD_KERNELS=yes
COPY serving_image/vllm.in serving_image/vllm.txt ./
# A large file that both environments have, as of torch and CUDA, becomes a link.
# CUDA's wheels lack the folder and the names that a linker looks for, and the driver comes from the node.
RUN { [ -z "$VLLM_VERSION" ] || sed "s/^vllm==.*/vllm==$VLLM_VERSION/" vllm.in >vllm.txt; } \
 && python3 -m venv /opt/vllm \
 && /opt/vllm/bin/pip install --no-cache-dir -c constraints.txt uv \
 && /opt/vllm/bin/uv pip install --python /opt/vllm --no-cache --compile-bytecode -r vllm.txt \
 && { [ -z "$DOWNLOAD_KERNELS" ] || /opt/vllm/bin/python -m flashinfer install-cubin-wheel; } \
 && /opt/vllm/bin/pip uninstall --yes uv \
 && cd /opt/vllm \
 && find lib -type f -size +256k ! -name '*.py' ! -name '*.pyc' \
      -exec cmp -s {} /opt/venv/{} \; -exec ln -sf /opt/venv/{} {} \; \
 && ln -s /opt/vllm/lib/python*/site-packages/nvidia/cu[0-9][0-9] cuda \
 && cd cuda && ln -s lib lib64 && mkdir lib/stubs && echo 'INPUT(libcuda.so.1)' >lib/stubs/libcuda.so \
 && for library in lib/*.so.*; do [ -e "${library%%.so.*}.so" ] || ln -s "${library#lib/}" "${library%%.so.*}.so"; done \
 && rm -rf /tmp/.cache
ENV MODELYARD_VLLM_PYTHON=/opt/vllm/bin/python CUDA_HOME=/opt/vllm/cuda LIBRARY_PATH=/usr/local/nvidia/lib64
COPY --from=builtin /app /app
USER 65532:65532
RUN python -m modelyard_serving.engines.vllm.image_check

# The last stage is what a build with no --target makes.
FROM builtin
