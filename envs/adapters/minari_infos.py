"""Minari's `DataCollector(record_infos=True)` needs the same `info` keys at every step.

Other callers may tell an episode's end by `"outcome" in info`, so only Minari gets them all.
"""

import inspect
import sys
from typing import Any

DEFAULT_INFO: dict[str, Any] = {"illegal_action": False, "outcome": 0.0, "is_success": False}


def called_by_info_collector() -> bool:
    """Look for such a collector among the callers, since an env cannot see its wrappers."""
    collector = getattr(sys.modules.get("minari.data_collector"), "DataCollector", None)
    frame = inspect.currentframe()
    while collector and frame:
        caller = frame.f_locals.get("self") if frame.f_code.co_name == "reset" else None
        if isinstance(caller, collector):
            # This attribute is private. Where it is gone, every collector counts.
            return bool(getattr(caller, "_record_infos", True))
        frame = frame.f_back
    return False
