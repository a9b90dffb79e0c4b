apiVersion: v2
name: modelyard
description: Turns a ModelImport and a ModelDeployment into a running model with a URL
type: application
version: 0.3.0
appVersion: "0.3.0"
kubeVersion: ">=1.31.0-0"
keywords: [inference, llm, gpu, operator]
