"""scikit-learn takes a second to import, so what needs it imports it late, under this lock.

Two threads that import one package at the same time can deadlock.
"""

import threading
from typing import Final

importing: Final = threading.RLock()
