"""Failures that a user can act on. The service and the commands show these without a traceback."""


class SumlensError(Exception):
    """A cause and its fix, with the parameter at fault if there is one."""

    status = 500
    title = "Failed"

    def __init__(self, cause: str, fix: str, parameter: str | None = None) -> None:
        super().__init__(cause, fix, parameter)
        self.cause = cause
        self.fix = fix
        self.parameter = parameter

    def __str__(self) -> str:
        return f"{self.cause} {self.fix}"


class InvalidInput(SumlensError):
    status = 400
    title = "Invalid input"


class NotFound(SumlensError):
    status = 404
    title = "Not found"


class Conflict(SumlensError):
    status = 409
    title = "Conflict"


class TooLarge(SumlensError):
    status = 413
    title = "Too large"


class Unavailable(SumlensError):
    status = 503
    title = "OpenSearch is unavailable"


class Unauthorized(SumlensError):
    status = 401
    title = "Token needed"


class Forbidden(SumlensError):
    status = 403
    title = "Forbidden"


class Overloaded(SumlensError):
    status = 429
    title = "Too many requests"
