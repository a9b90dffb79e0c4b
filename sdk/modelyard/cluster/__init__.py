"""Imports and deploys models, from inside a cluster or through a kubeconfig."""

from modelyard.cluster.awaited import AsyncCluster, AsyncDeployment, AsyncRoute
from modelyard.cluster.blocking import Cluster, Deployment, Route
from modelyard.cluster.history import Revision
from modelyard.cluster.status import ResourceStatus

__all__ = [
    "AsyncCluster",
    "AsyncDeployment",
    "AsyncRoute",
    "Cluster",
    "Deployment",
    "ResourceStatus",
    "Revision",
    "Route",
]
