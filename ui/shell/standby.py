"""Workers that were started with the server, until the first page takes them over."""

from core.runs.pool import Pool
from core.runs.service import TAB_OWNER, Runs
from core.workspace import Workspace

POOLS: dict[Workspace, Pool] = {}


def start_serving(workspace: Workspace) -> Pool:
    """Start the workers. `serve` calls it once for the server; under `streamlit run` the first page does."""
    workspace.keep_temporary_files()
    # No tab outlives the server, and what they showed must not hold up new ones.
    Runs(workspace).queue.drop_owner(TAB_OWNER)
    return Pool(workspace)
