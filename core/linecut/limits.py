"""The limits that several kinds of file share. docs/limits.md states them all."""

DEEPEST = 256  # levels of XML or JSON; libxml2 has this one built in
MOST_PARTS = 5_000_000  # tags and attributes of XML, or values of JSON
FASTEST_RATE = 1000  # frames a second, which timecode can spell
LONGEST_SIDE = 32768  # pixels
LARGEST_NUMBER = 10**10
