"""For `accelerate launch -m languagerefer_ros.cli train`."""

import sys

from languagerefer_ros.cli.main import main

sys.exit(main())
