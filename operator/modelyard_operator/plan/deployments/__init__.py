"""The steps of a ModelDeployment: its pod, its rollout, its workload and its status."""
