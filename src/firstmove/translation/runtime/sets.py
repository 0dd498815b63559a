"""Sets and frozensets."""

from firstmove.translation.runtime.words import Value, fail, routine


@routine
def new_set() -> Value:
    fail("sets that are not translated")


@routine
def add_member(members: Value, member: Value) -> None:
    fail("sets that are not translated")


@routine
def display_of(members: Value) -> Value:
    fail("sets that are not translated")


@routine
def constant_display_of(members: Value) -> Value:
    fail("sets that are not translated")


@routine
def update_from(members: Value, source: Value) -> None:
    fail("sets that are not translated")


@routine
def has_member(members: Value, member: Value) -> bool:
    fail("sets that are not translated")


@routine
def members_of(members: Value) -> Value:
    fail("sets that are not translated")


@routine
def union(left: Value, right: Value) -> Value:
    fail("sets that are not translated")


@routine
def union_in_place(left: Value, right: Value) -> Value:
    fail("sets that are not translated")


@routine
def intersection(left: Value, right: Value) -> Value:
    fail("sets that are not translated")


@routine
def intersection_in_place(left: Value, right: Value) -> Value:
    fail("sets that are not translated")


@routine
def difference(left: Value, right: Value) -> Value:
    fail("sets that are not translated")


@routine
def difference_in_place(left: Value, right: Value) -> Value:
    fail("sets that are not translated")


@routine
def symmetric_difference(left: Value, right: Value) -> Value:
    fail("sets that are not translated")


@routine
def symmetric_difference_in_place(left: Value, right: Value) -> Value:
    fail("sets that are not translated")


@routine
def sets_equal(left: Value, right: Value) -> bool:
    fail("sets that are not translated")


@routine
def is_subset(left: Value, right: Value) -> bool:
    fail("sets that are not translated")


@routine
def version_of(members: Value) -> int:
    fail("sets that are not translated")


@routine
def fill_constant_set(target: Value, members: Value, layout: Value) -> None:
    fail("sets that are not translated")
