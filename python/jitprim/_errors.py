"""The exceptions, and which of them each of the library's statuses becomes."""


class Error(Exception):
    """The base of all that jitprim raises."""


class ArgumentError(Error, ValueError):
    """A bad length, layout or value, or one past a limit."""


class TypeMismatchError(Error, TypeError):
    """A type that has no counterpart in C, or types that do not fit each other."""


class CompileError(Error):
    """An operator does not compile, or its kernel is not at hand and may not be compiled now."""


class DeviceError(Error):
    """The device is missing, is not supported, or has failed."""


class OutOfMemoryError(Error, MemoryError):
    """There is no room for the scratch."""


BY_STATUS: dict[bytes, type[Error]] = {
    b"JP_ERROR_ARGUMENT": ArgumentError,
    b"JP_ERROR_LIMIT": ArgumentError,
    b"JP_ERROR_TYPE": TypeMismatchError,
    b"JP_ERROR_COMPILE": CompileError,
    b"JP_ERROR_NOT_CACHED": CompileError,
    b"JP_ERROR_NO_DEVICE": DeviceError,
    b"JP_ERROR_DEVICE": DeviceError,
    b"JP_ERROR_UNSUPPORTED": DeviceError,
    b"JP_ERROR_MEMORY": OutOfMemoryError,
}
