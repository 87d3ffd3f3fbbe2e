"""What the package raises. The message is the library's, and names the file, place and cause."""


class Error(Exception):
    """Any failure of Terrella's."""


class InputError(Error, ValueError):
    """An argument or a file's contents make no sense, or are past a limit."""


class FileError(Error, OSError):
    """A file cannot be opened, read or written, or a library that reads it is not installed."""


class OutOfMemoryError(Error, MemoryError):
    """The host or the GPU is out of memory, or a frame does not fit what it was given."""


class DeviceError(Error, RuntimeError):
    """There is no usable GPU, or it failed."""
