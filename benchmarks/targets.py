"""How every benchmark says whether a target was met."""


def verdict(is_met: bool, target: str = "") -> str:
    return f"{target} {'met' if is_met else 'MISSED'}".lstrip()
