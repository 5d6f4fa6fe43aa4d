"""Holds a feature map that lives in Go."""

from fairkl._bridge import Precision, value


class Built:
    """A map in the precision that it was built in and, once that is asked for, in the other."""

    def __init__(self, dtype: Precision, *call: object, file: bytes | None = None) -> None:
        self.dtype, self._file = dtype, file
        self._handles = {dtype.itemsize: value(dtype, *call)}
        self.inputs, self.count = (int(value(dtype, "FeatureMap.Dims", self.handle(dtype), i)) for i in (0, 1))

    @staticmethod
    def load(dtype: Precision, file: bytes) -> "Built":
        """Keeps the file, which may be of the other precision and hold more than the map."""
        return Built(dtype, "LoadFeatureMap", file, file=file)

    def handle(self, dtype: Precision) -> object:
        if dtype.itemsize not in self._handles:
            self._handles.setdefault(dtype.itemsize, value(dtype, "LoadFeatureMap", self.file()))
        return self._handles[dtype.itemsize]

    def file(self) -> bytes:
        return self._file or bytes(value(self.dtype, "FeatureMap.Save", self.handle(self.dtype)))

    def __reduce__(self) -> tuple[object, ...]:
        return Built.load, (self.dtype, self.file())
