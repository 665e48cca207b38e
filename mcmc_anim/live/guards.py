"""The server answers only the person who started it, and its page loads nothing from outside."""

import secrets

from flask import Flask, Response, abort, request

LOOPBACK = "127.0.0.1"
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; "
        "img-src 'self' blob: data:; connect-src 'self' blob: data:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def guard(app: Flask, secret: str, port: int) -> None:
    hosts = [f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")]

    @app.before_request
    def refuse_strangers() -> None:
        host = request.headers.get("Host")
        if host not in hosts:  # another site's name can be made to lead here
            abort(403)
        if request.headers.get("Origin") not in (None, f"http://{host}"):
            abort(403)
        offered = request.path.removeprefix("/").partition("/")[0]
        if not secrets.compare_digest(offered.encode(), secret.encode()):
            abort(404)

    @app.after_request
    def confine(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response
