"""Seeded damage to files: to their bytes, to their lines, and to the structure of JSON, XML, zip and msgpack."""

import copy
import io
import json
import re
import zipfile

import msgspec
from lxml import etree

NUMBERS = ["0", "-1", "1", "2", "-0.5", "0.001", "1e-320", "999", "48000", "90000000", "4294967296", "9" * 30]
NUMBERS += ["1e9", "-1e9", "1e18", "1e308", "-1e308", "1e999", "9" * 5000]
WORDS = ["", " ", "nan", "inf", "-inf", "1/0", "0/1", "1e999999999", "²", "٣", "TRUE", "\x85", "\u2028", "é" * 300]
WORDS += [".", "..", "/", "../../x", "C:", "file:", "file:///%00", "file:///%ff.mov", "(", "[[", "*", "#", '"', "\\"]
WORDS += ["99:99:99:999", "23:59:59;29", "00:00:00:00"]
VALUES = [None, True, [], {}, [[]], [None], "\0", "\ud800", *WORDS, *(json.loads(each) for each in NUMBERS[:-1])]


def in_bytes(data, random):
    at, span = random.randrange(len(data) + 1), random.choice([1, 1, 2, 4, 30, 500])
    new = random.choice([b"", random.randbytes(span), b"\xff" * span, b"\0" * span, data[at : at + span] * 3])
    return data[:at] + new + data[at + span :] if random.random() < 0.9 else data[:at]


def in_text(data, random):
    lines = data.decode(errors="replace").split("\n")
    at = random.randrange(len(lines))
    tokens = list(re.finditer(random.choice([r"[\d.]+", r"\w+", r"\S+", r"\s+|^"]), lines[at]))
    if tokens and random.random() < 0.7:
        token = random.choice(tokens)
        lines[at] = lines[at][: token.start()] + random.choice([*NUMBERS, *WORDS, "\0"]) + lines[at][token.end() :]
    else:
        lines[at : at + random.randrange(3)] = random.choices(lines, k=random.randrange(3))
    return "\n".join(lines).encode()


def in_xml(data, random):
    root = etree.fromstring(data)
    nodes = list(root.iter("*"))[1:]
    node, other = random.choices(nodes, k=2)
    kind = random.random()
    if kind < 0.6:
        random.choice([each for each in nodes if not len(each)]).text = random.choice(NUMBERS + WORDS)
    elif kind < 0.75 and (attributes := [(each, name) for each in nodes for name in each.attrib]):
        node, name = random.choice(attributes)
        node.set(name, random.choice([*NUMBERS, *WORDS, *(each.get(name, "") for each, _ in attributes)]))
    elif kind < 0.9:
        node.getparent().remove(node)
    else:
        random.choice([node, other.getparent()]).append(copy.deepcopy(other))
    return etree.tostring(root)


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])


def _in_tree(tree, random, values):
    places = list(_places(tree))
    (holder, key), (other, other_key) = random.choices(places, k=2)
    kind = random.random()
    if kind < 0.45 and (numbers := [(each, at) for each, at in places if type(each[at]) in (int, float)]):
        holder, key = random.choice(numbers)
        holder[key] = random.choice([each for each in values if type(each) in (int, float)])
    elif kind < 0.8:
        holder[key] = copy.deepcopy(random.choice(values))
    elif kind < 0.9:
        del holder[key]
    else:
        holder[key] = copy.deepcopy(other[other_key])
    return tree


def in_json(data, random):
    return json.dumps(_in_tree(json.loads(data), random, VALUES)).encode()


def in_msgpack(data, random):
    values = [each for each in VALUES if each != "\ud800" and not (type(each) is int and each > 2**63)]
    return msgspec.msgpack.encode(_in_tree(msgspec.msgpack.decode(data), random, [*values, float("nan")]))


def in_docx(data, random):
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(packed, "w") as new:
        wanted = random.choice(["word/document.xml", "word/document.xml", "word/styles.xml"])
        for name in old.namelist():
            new.writestr(name, in_xml(old.read(name), random) if name == wanted else old.read(name))
    return packed.getvalue()


def mutated(data, random, in_structure):
    """With one to three changes that keep its syntax, or with changes to its bytes, or both."""
    kind = random.random()
    for _ in range(random.choice([1, 1, 2, 3]) if kind < 0.85 else 0):
        data = in_structure(data, random)
    return in_bytes(data, random) if kind > 0.75 else data
