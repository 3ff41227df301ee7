"""Compare a reply with the recorded one. It may have more fields, and nothing else may change.

The fields that a step lists as ``free`` depend on the model or the moment, so only their JSON
types are compared. The same holds for every float, and for the wording of a refusal.
"""

_REFUSALS = "error", "refused"


def differences(recorded, actual, free=(), path="", is_free=False):
    """Yields a line for each. A field's path names its keys, and leaves out places in lists."""
    is_free = is_free or path in free
    if is_free and recorded is None:
        return
    if json_type(recorded) != json_type(actual):
        yield f"{path} was the {json_type(recorded)} {recorded!r} and is {actual!r}"
    elif isinstance(recorded, dict):
        for name, value in recorded.items():
            inner = f"{path}.{name}" if path else name
            if name in actual:
                yield from differences(value, actual[name], free, inner, is_free)
            else:
                yield f"{inner} is missing"
    elif isinstance(recorded, list) and is_free:
        yield from _differences_in_type(recorded, actual, path)
    elif isinstance(recorded, list) and len(recorded) == len(actual):
        for old, new in zip(recorded, actual, strict=True):
            yield from differences(old, new, free, path)
    elif path.rpartition(".")[2] in _REFUSALS:
        if not actual:
            yield f"{path} is empty"
    elif not (is_free or isinstance(recorded, float) or recorded == actual):
        yield f"{path} was {recorded!r} and is {actual!r}"


def _differences_in_type(recorded, actual, path):
    """Each item must be like one of the recorded items."""
    if recorded and not actual:
        yield f"{path} is empty"
    for item in actual if recorded else ():
        attempts = (list(differences(one, item, (), path, True)) for one in recorded)
        yield from min(attempts, key=len)


def shortened(value, free, path="", is_free=False):
    """Of a free list, one item of each shape is enough."""
    is_free = is_free or path in free
    if isinstance(value, dict):
        return {
            name: shortened(one, free, f"{path}.{name}" if path else name, is_free)
            for name, one in value.items()
        }
    if not isinstance(value, list):
        return round(value, 4) if isinstance(value, float) else value
    kept = []
    for item in (shortened(one, free, path, is_free) for one in value):
        if not (is_free and kept) or any(_differences_in_type(kept, [item], path)):
            kept.append(item)
    return kept


def json_type(value):
    kinds = {dict: "object", list: "array", str: "string", bool: "boolean", type(None): "null"}
    return kinds.get(type(value), "number")
