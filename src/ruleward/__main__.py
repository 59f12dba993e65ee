import sys

from ruleward.cli.main import main

sys.exit(main())
