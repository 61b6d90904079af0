"""Workers that were started with the server, until the first page takes them over."""

from core.runs.pool import Pool
from core.workspace import Workspace

POOLS: dict[Workspace, Pool] = {}
