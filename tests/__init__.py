import os
from pathlib import Path

# With no GPU, Triton's interpreter runs the kernels. Triton reads this when it is imported.
if not Path("/dev/nvidiactl").exists():
    os.environ.setdefault("TRITON_INTERPRET", "1")
