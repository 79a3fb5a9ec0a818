"""A short run of benchmarks/fuzz.py."""

import pytest

from fuzzing import KINDS, is_accepted, trials


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
def test_a_damaged_file_is_used_or_refused_by_name(kind, tmp_path):
    seeds = range(6 if kind.name.endswith(".pdf") else 30)
    outcomes = [is_accepted(kind, path) for _, path in trials(kind, tmp_path, seeds)]
    assert outcomes[0], "the sample itself is refused"
