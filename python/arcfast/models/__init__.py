"""Language and embedding models behind one interface, with retries and a spend cap.

Importing this loads no provider's SDK.
"""

from arcfast.models.embedder import Embedder
from arcfast.models.errors import Abandoned, CallFailed, CapReached, ModelError, RunStopped
from arcfast.models.exchange import (
    Abilities,
    Caller,
    Message,
    Prompt,
    Reply,
    Tool,
    ToolCall,
    ToolResult,
    Usage,
)
from arcfast.models.meter import Ledger, SpendMeter, Totals
from arcfast.models.model import Model
from arcfast.models.settings import CallSettings, ModelSettings

__all__ = [
    "Abandoned",
    "Abilities",
    "CallFailed",
    "CallSettings",
    "Caller",
    "CapReached",
    "Embedder",
    "Ledger",
    "Message",
    "Model",
    "ModelError",
    "ModelSettings",
    "Prompt",
    "Reply",
    "RunStopped",
    "SpendMeter",
    "Tool",
    "ToolCall",
    "ToolResult",
    "Totals",
    "Usage",
]
