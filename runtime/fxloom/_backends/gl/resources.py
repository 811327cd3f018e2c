"""A cache of driver objects that frees each one when the last of its owners is gone."""

import weakref
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class ResourceCache(Generic[Key, Value]):
    """Owners may die on any thread. Objects are deleted only in `collect`, on the driver's."""

    def __init__(self, delete: Callable[[Value], None], spare: int) -> None:
        """The last `spare` objects to lose their owners are kept, in case they are wanted again."""
        self._delete, self._spare = delete, spare
        self._values: dict[Key, Value] = {}
        self._owner_counts: Counter[Key] = Counter()
        self._unowned: dict[Key, None] = {}  # The oldest first.
        self._released: deque[list[Key]] = deque()

    def __len__(self) -> int:
        return len(self._values)

    def get(self, key: Key, create: Callable[[], Value]) -> Value:
        if key not in self._values:
            self._values[key] = create()
            if key not in self._owner_counts:
                self._unowned[key] = None
        return self._values[key]

    def retain(self, owner: object, keys: Iterable[Key]) -> None:
        """Keep these objects, whenever they are created, for as long as `owner` lives."""
        owned = list(keys)
        self._owner_counts.update(owned)
        for key in owned:
            self._unowned.pop(key, None)
        weakref.finalize(owner, self._released.append, owned).atexit = False

    def collect(self) -> bool:
        """Delete what is no longer needed, and return whether there was any."""
        while self._released:
            for key in self._released.popleft():
                self._owner_counts[key] -= 1
                if not self._owner_counts[key]:
                    del self._owner_counts[key]
                    if key in self._values:
                        self._unowned[key] = None
        if (excess := len(self._unowned) - self._spare) <= 0:
            return False
        for key in list(self._unowned)[:excess]:
            del self._unowned[key]
            self._delete(self._values.pop(key))
        return True
