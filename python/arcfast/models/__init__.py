"""Language and embedding models behind one interface, with retries and a spend cap.

Importing this loads no provider's SDK.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from arcfast.models.errors import Abandoned, CallFailed, CapReached, ModelError, RunStopped
from arcfast.models.messages import (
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
from arcfast.models.settings import CallSettings, ModelSettings
from arcfast.models.spend.meter import Ledger, SpendMeter, Totals

# These bring in asyncio and ssl, which a run without a model does not need.
_LAZY = {"Embedder": "embedder", "Model": "model"}

if TYPE_CHECKING:
    from arcfast.models.embedder import Embedder
    from arcfast.models.model import Model
else:

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)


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
