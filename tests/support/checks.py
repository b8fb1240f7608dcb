"""What firmware unit tests use in place of pytest, which MicroPython cannot import."""

import micropython


class Skipped(Exception):
    pass


def skip(reason):
    raise Skipped(reason)


def equal(actual, expected):
    """Like `assert actual == expected`, but a failure shows both."""
    assert actual == expected, "got %r, expected %r" % (actual, expected)


def finish(task):
    """Run a firmware task to its end, without its waits, and give what it returns."""
    try:
        while True:
            next(task)
    except StopIteration as end:
        return end.value


class raises:
    """`with raises(Refused, "check") as caught:` leaves the exception in `caught.value`."""

    def __init__(self, kind, text=""):
        self.kind = kind
        self.text = text
        self.value = None

    def __enter__(self):
        return self

    def __exit__(self, kind, value, traceback):
        assert kind is not None, "%s was not raised" % self.kind.__name__
        if not issubclass(kind, self.kind):
            return False
        said = str(value)
        assert self.text in said, "%r does not say %r" % (said, self.text)
        self.value = value
        return True


class heap_locked:
    """Inside `with heap_locked():` MicroPython raises MemoryError for any allocation."""

    def __enter__(self):
        micropython.heap_lock()

    def __exit__(self, kind, value, traceback):
        micropython.heap_unlock()
