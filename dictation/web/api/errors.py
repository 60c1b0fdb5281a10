"""Errors in OpenAI's shape. Clients retry 408, 429 and 5xx, so no lasting failure has those."""

from aiohttp import web

from dictation.errors import DictationError, log_unexpected

_RETRY_AFTER_S = 2


class ApiError(Exception):
    def __init__(
        self, status: int, message: str, *, param: str | None = None, code: str | None = None
    ) -> None:
        super().__init__(message)
        self.status = status
        kind = "server_error" if status >= 500 else "invalid_request_error"
        kind = "rate_limit_error" if status == 429 else kind
        self.body = {"error": {"message": message, "type": kind, "param": param, "code": code}}

    @classmethod
    def of(cls, error: Exception) -> "ApiError":
        if isinstance(error, ApiError):
            return error
        if isinstance(error, DictationError):
            return cls(400, str(error))
        log_unexpected(error)
        return cls(
            500, f"Something unexpected went wrong ({type(error).__name__}). Please report it."
        )

    def response(self) -> web.Response:
        response = web.json_response(self.body, status=self.status)
        if self.status == 401:
            response.headers["WWW-Authenticate"] = "Bearer"
        elif self.status in (429, 503):
            response.headers["Retry-After"] = str(_RETRY_AFTER_S)
        return response


def invalid(param: str, message: object) -> ApiError:
    return ApiError(400, str(message), param=param, code="invalid_value")
