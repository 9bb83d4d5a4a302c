"""`python -m voxcue_train`, which is how torchrun starts the trainer."""

import sys

from .cli import main

sys.exit(main())
