"""How a Python value lies in one word, so that no type need be known ahead. Its low bits tell:

    ...1   an integer of 63 bits, in the rest of the word. Any other integer is a BIG object
    .010   a string of one character, whose code is in the rest. No other form has that length
    .110   a named value that equals only itself: None, a member of an Enum, or a function
    .100   a named value that stands for another: False, True, or a member of an IntEnum or StrEnum
    .000   the address of an object. The word 0 is no value at all

A named value has its number in the top 32 bits, and its class in the next 16. An object's first
word is its header: its size in the top 32 bits, then 16 for its class, 8 for marks, and 8 for its
kind. The second word of a sequence or a record is the address of its items, so that a slice can
share them. A string's items are its characters.
"""

from firstmove.translation.runtime.words import (
    Address,
    Value,
    class_table,
    fail,
    inlined,
    likely,
    load,
    named_table,
    store,
)

NOTHING = 0
CHARACTER, STANDING_FOR, NAMED = 0b010, 0b100, 0b110
FALSE = STANDING_FOR
TRUE = 1 << 32 | STANDING_FOR
NONE = 2 << 32 | NAMED
UNSET = 3 << 32 | NAMED  # in a field that has no value yet
MOST_SMALL = 2**62 - 1
LEAST_SMALL = -(2**62)
MOST_ITEMS = 2**26  # in one object

# Kinds of object. The first four are sequences.
TUPLE, LIST, STRING, RANGE, RECORD, SET, FROZENSET, DICT, ITERATOR = range(1, 10)
BIG, FLOAT, FRACTION = range(10, 13)

# Marks.
WATCHED = 1 << 8  # a generator has read it early, so a change to it must be noted
CACHED = 2 << 8  # in Python a cache would hold it, so a change to it would last

# Classes. A named tuple is a TUPLE with a class, and an instance of any other class is a RECORD.
PLAIN, DEQUE, COUNTER, DEFAULT_DICT, VIEW = range(5)
FIRST_USER_CLASS = 8

# Traits of a record's class. Above them is the number of its leading fields that are compared.
ORDERED, HASHABLE, BY_IDENTITY, COPIES_ITSELF = 1, 2, 4, 8
OWN_WAYS = 16  # it has its own way to be compared, hashed or tested, so none of that is done
COMPARED_SHIFT = 8


@inlined
def is_small(value: Value) -> bool:
    return tag_of(value) & 1 != 0


@inlined
def are_small(left: Value, right: Value) -> bool:
    return is_small(left & right)


@inlined
def small(word: int) -> Value:
    """A word as an integer. It must fit 63 bits."""
    return word << 1 | 1


@inlined
def word_of(value: Value) -> int:
    """What `small` was given."""
    word: int = value >> 1
    return word


@inlined
def boolean(is_true: bool) -> Value:
    return TRUE if is_true else FALSE


@inlined
def tag_of(value: Value) -> int:
    tag: int = value & 7
    return tag


@inlined
def is_object(value: Value) -> bool:
    return tag_of(value) == 0


@inlined
def is_character(value: Value) -> bool:
    return tag_of(value) == CHARACTER


@inlined
def character(code: int) -> Value:
    return code << 3 | CHARACTER


@inlined
def plain(value: Value) -> Value:
    """The integer or the string that a value stands for, or else the value itself."""
    if tag_of(value) == STANDING_FOR:
        return load(named_table(), 2 * (value >> 32))
    return value


@inlined
def header(kind: int, size: int, class_number: int) -> int:
    return size << 32 | class_number << 16 | kind


@inlined
def kind_of(value: Value) -> int:
    """An object's kind, or 0 for any other value."""
    kind: int = load(value, 0) & 255 if is_object(value) else 0
    return kind


@inlined
def is_sequence(value: Value) -> bool:
    """Whether it is an object with `size_of` items in order. A lone character is not."""
    return likely(is_object(value)) and kind_of(value) <= RANGE


@inlined
def is_plain_sequence(value: Value) -> bool:
    """Whether it is a sequence, but not a deque or a named tuple. That takes one comparison."""
    is_plain: bool = likely(is_object(value)) and load(value, 0) & 0xFFFF00FF <= RANGE
    return is_plain


@inlined
def class_of(value: Value) -> int:
    """The class of an object or a named value. Any other has PLAIN."""
    number: int = PLAIN
    if is_object(value):
        number = load(value, 0) >> 16 & 0xFFFF
    elif value & 0b101 == 0b100:
        number = value >> 16 & 0xFFFF
    return number


@inlined
def traits_of(record: Value) -> int:
    traits: int = load(class_table(), class_of(record))
    return traits


@inlined
def check_is_usual(value: Value) -> None:
    """Fail for a record whose class compares or tests it in a way of its own."""
    if kind_of(value) == RECORD and traits_of(value) & OWN_WAYS:
        fail("a class's own __eq__, __lt__, __bool__ or the like")


@inlined
def size_of(thing: Value) -> int:
    """The size in an object's header."""
    size: int = load(thing, 0) >> 32 & 0xFFFFFFFF
    return size


@inlined
def set_size(thing: Value, size: int) -> None:
    store(thing, 0, size << 32 | load(thing, 0) & 0xFFFFFFFF)


@inlined
def items_of(sequence: Value) -> Address:
    items: Address = load(sequence, 1)
    return items


@inlined
def item(sequence: Value, index: int) -> Value:
    """An item of a sequence or a record, with no check."""
    return load(items_of(sequence), index)


@inlined
def put(sequence: Value, index: int, value: Value) -> None:
    """Write an item of a sequence or a record, with no check."""
    store(items_of(sequence), index, value)


@inlined
def is_of_class(value: Value, class_number: int) -> bool:
    return class_of(value) == class_number


@inlined
def is_made_by(value: Value, class_number: int) -> bool:
    """Whether a value is an object of this class, and not a named value."""
    return is_object(value) and class_of(value) == class_number


@inlined
def field(record: Value, index: int) -> Value:
    """A field of a named tuple or a record."""
    value = item(record, index)
    if value == UNSET:
        fail("an attribute that has no value yet")
    return value
