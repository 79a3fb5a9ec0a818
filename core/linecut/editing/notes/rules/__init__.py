"""Each kind of note: the ways of saying it, and the operation that it is."""

from linecut.editing.notes.rules import lines, pictures, takes, timing
from linecut.editing.notes.templates import Rules

RULES = Rules(lines.RULES, timing.RULES, pictures.RULES, takes.RULES)  # the loosest wordings come last
