"""The node's secret, which is sent as the password of HTTP's Basic scheme."""

from base64 import b64encode

USER = "sumlens"


def authorization(secret: str) -> str:
    return "Basic " + b64encode(f"{USER}:{secret}".encode()).decode()
