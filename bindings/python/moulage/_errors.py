"""What the engine's errors and warnings are in Python."""

import os
import warnings


class Error(Exception):
    """Bad input or failed work. The message gives the place, the cause and what to do."""


class ArgumentError(Error, ValueError):
    """An argument or a recipe that was refused before any work."""


class FileError(Error, OSError):
    """A file that cannot be read or written."""


class MissingFileError(FileError, FileNotFoundError):
    """An input file that is not there."""


class Cancelled(Error):
    """The work was stopped by Scene.cancel()."""


class MoulageWarning(UserWarning):
    """Something was skipped, repaired or left out."""


def work_error(message: str, otherwise: type[Error] = Error) -> Error:
    """The engine has one kind of error, and its words for a file's faults are always these."""
    if "there is no file " in message or "cannot read it: No such file" in message:
        return MissingFileError(message)
    if "cannot read it: " in message or "cannot write it: " in message:
        return FileError(message)
    return otherwise(message)


def argument_error(message: str) -> Error:
    return work_error(message, ArgumentError)


def warn(message: str) -> None:
    package = os.path.dirname(__file__) + os.sep
    warnings.warn(message, MoulageWarning, stacklevel=2, skip_file_prefixes=(package,))
