"""A Ray cluster of two nodes that stays on this machine: `from ray_cluster import ray_cluster`."""

import shutil
import tempfile

import pytest

LOOPBACK = "127.0.0.1"


@pytest.fixture(scope="module")
def ray_cluster():
    """Give the address of a cluster with one CPU on each node."""
    # pytest's own folders are too long for the paths of Ray's sockets.
    folder = tempfile.mkdtemp(prefix="ray")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_TMPDIR", folder)
        patch.setenv("RAY_AUTH_MODE", "disabled")
        # Despite its name, this makes Ray use loopback, not find its address by a route to 8.8.8.8.
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        ray = pytest.importorskip("ray")
        from ray.cluster_utils import Cluster

        patch.setattr("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False)
        # The API server asks cloud metadata addresses, even with dashboard and statistics off.
        patch.setattr("ray._private.node.Node.start_api_server", lambda *_, **__: None)
        # So does a node that finds a TPU.
        node = {"node_ip_address": LOOPBACK, "num_cpus": 1, "resources": {"TPU": 0}}
        cluster = Cluster(shutdown_at_exit=True, enable_token_auth=False)
        try:
            cluster.add_node(**node, include_dashboard=False, no_monitor=True)
            cluster.add_node(**node)
            yield cluster.address
        finally:
            ray.shutdown()
            cluster.shutdown()
            shutil.rmtree(folder, ignore_errors=True)
