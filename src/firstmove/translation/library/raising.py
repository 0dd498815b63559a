"""The exceptions that rules commonly catch. Within `try`, one of these runs before the operation.

Each raises only where Python surely would. Any other exception makes the operation itself fail.
"""

from typing import Any

from firstmove.translation.runtime.dicts import is_plain_dict
from firstmove.translation.runtime.lists import is_list_or_deque, is_searchable
from firstmove.translation.runtime.sequences import is_string
from firstmove.translation.runtime.sets import is_set
from firstmove.translation.runtime.values import is_sequence, is_small


def before_subscript(container: Any, key: Any) -> None:
    if is_small(key) and (is_sequence(container) or is_string(container)):
        if not -len(container) <= key < len(container):
            raise IndexError
    elif is_plain_dict(container) and key not in container:
        raise KeyError


def _before_index(sequence: Any, wanted: Any) -> None:
    if (is_searchable(sequence) or is_string(sequence)) and wanted not in sequence:
        raise ValueError


def _before_index_from(sequence: Any, wanted: Any, start: Any) -> None:
    if (is_searchable(sequence) or is_string(sequence)) and is_small(start):
        _before_index(sequence[start:], wanted)


def _before_remove(container: Any, wanted: Any) -> None:
    if is_list_or_deque(container) and wanted not in container:
        raise ValueError
    if is_set(container) and wanted not in container:
        raise KeyError


# By a method's name and the number of its arguments.
BEFORE_METHODS: dict[tuple[str, int], Any] = {
    ("index", 1): _before_index,
    ("index", 2): _before_index_from,
    ("remove", 1): _before_remove,
}
