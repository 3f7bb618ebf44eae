"""Names for the NumPy arrays that the packages pass to each other."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.floating[Any]]
Array = NDArray[Any]
