"""Language and embedding models behind one interface, with retries and a spend cap.

Importing this loads no provider's SDK.
"""

from arcfast.models.embedder import Embedder
from arcfast.models.errors import Abandoned, CallFailed, CapReached, ModelError, RunStopped
from arcfast.models.exchange import Caller, Prompt, Reply, Usage
from arcfast.models.meter import Ledger, SpendMeter, Totals
from arcfast.models.model import Model
from arcfast.models.settings import CallSettings, ModelSettings

__all__ = [
    "Abandoned",
    "CallFailed",
    "CallSettings",
    "Caller",
    "CapReached",
    "Embedder",
    "Ledger",
    "Model",
    "ModelError",
    "ModelSettings",
    "Prompt",
    "Reply",
    "RunStopped",
    "SpendMeter",
    "Totals",
    "Usage",
]
