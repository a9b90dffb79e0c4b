# docker build -t registry.example.com/ml/medallion:1 examples/own-app
ARG BASE_IMAGE=modelyard-serving:0.3.0
FROM ${BASE_IMAGE}

# Further packages go in with: USER root, RUN pip install ..., USER 65532:65532
COPY --chmod=644 medallion.py /app/
