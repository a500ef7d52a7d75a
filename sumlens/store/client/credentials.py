"""What the environment says on signing in to OpenSearch, and on trusting it."""

import os
import re
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, unquote

from opensearchpy import Urllib3AWSV4SignerAuth

from sumlens.errors import InvalidInput


def client_options(url: SplitResult) -> dict[str, Any]:
    options: dict[str, Any] = {}
    if authority := os.environ.get("SUMLENS_OPENSEARCH_CA"):
        if not Path(authority).is_file():
            raise InvalidInput(
                "SUMLENS_OPENSEARCH_CA names no file.", "Give the path of a PEM file."
            )
        options["ca_certs"] = authority
    if url.username or url.password:
        given = (
            unquote(part or "", errors="surrogateescape") for part in (url.username, url.password)
        )
        options["http_auth"] = _basic(*given)
    elif key := os.environ.get("SUMLENS_OPENSEARCH_API_KEY", "").strip():
        if not re.fullmatch(r"[A-Za-z0-9+/_-]+=*", key):
            raise InvalidInput(
                "SUMLENS_OPENSEARCH_API_KEY is not an encoded API key.",
                "Give the value that Elasticsearch calls `encoded`.",
            )
        options["headers"] = {"authorization": f"ApiKey {key}"}
    elif region := os.environ.get("SUMLENS_OPENSEARCH_AWS_REGION"):
        # This signer is the one that matches the client's default connection class.
        options["http_auth"] = Urllib3AWSV4SignerAuth(_aws_credentials(), region, "es")
    elif user := os.environ.get("SUMLENS_OPENSEARCH_USER"):
        options["http_auth"] = _basic(user, os.environ.get("SUMLENS_OPENSEARCH_PASSWORD", ""))
    return options


def _basic(user: str, password: str) -> str:
    """OpenSearch reads UTF-8, and the client sends each character as one byte."""
    return f"{user}:{password}".encode(errors="surrogateescape").decode("latin-1")


def _aws_credentials() -> Any:
    try:
        from botocore.session import Session
    except ImportError:
        raise InvalidInput(
            "Signing for AWS is not installed.", "Install Sumlens with its `aws` extra."
        ) from None
    credentials = Session().get_credentials()
    if credentials is None:
        raise InvalidInput(
            "No AWS credentials were found.", "Set them as for the AWS command line."
        )
    return credentials
