import pytest
import torch


@pytest.fixture
def compiled_graphs():
    """Traces as torch.compile does, and runs each graph as it is: inductor would take minutes."""
    graphs = []
    torch.compiler.reset()
    torch.compiler.set_stance(force_backend=lambda graph, _: graphs.append(graph) or graph.forward)
    yield graphs
    torch.compiler.set_stance()
