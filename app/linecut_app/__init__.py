"""The command line, the panel and the demo."""

import sys

# `stopping` answers Ctrl-C during a command. This is for the moments before and after, when there is nothing to say.
sys.excepthook = lambda kind, *rest: None if issubclass(kind, KeyboardInterrupt) else sys.__excepthook__(kind, *rest)
