"""Imports and deploys models, from inside a cluster or through a kubeconfig."""

from modelyard.cluster.awaited import AsyncCluster, AsyncDeployment
from modelyard.cluster.blocking import Cluster, Deployment
from modelyard.cluster.history import Revision
from modelyard.cluster.standing import Standing
from modelyard.cluster.status import ResourceStatus

__all__ = [
    "AsyncCluster",
    "AsyncDeployment",
    "Cluster",
    "Deployment",
    "ResourceStatus",
    "Revision",
    "Standing",
]
