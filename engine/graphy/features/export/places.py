"""A folder or a prefix in S3, behind one of PyArrow's file systems."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

import pyarrow as pa
from pyarrow import fs

from graphy.errors import GraphyError, without_passwords

_CONNECT_SECONDS, _REQUEST_SECONDS, _ATTEMPTS = 5, 60, 2


class Place:
    def __init__(self, location: str) -> None:
        _check_location(location)
        self.location = location
        scheme, separator, rest = location.partition("://")
        self.is_local = not separator or scheme == "file"
        if self.is_local:
            folder = os.path.expanduser(rest if separator else location)
            self.root = os.path.abspath(folder).replace(os.sep, "/")
            if os.path.isfile(self.root):
                raise GraphyError("bad-option", f"{location} is a file; name the export's folder")
            self.system = fs.LocalFileSystem()
        elif scheme == "s3" and rest.strip("/"):
            self.root = rest.strip("/")
            with self.explaining("reach"):
                self.system = _s3(bucket=self.root.partition("/")[0])
        else:
            message = f"{location} is neither a folder nor s3://BUCKET/PREFIX"
            raise GraphyError("bad-option", message)

    @contextmanager
    def explaining(self, action: Literal["reach", "read", "write"]) -> Iterator[None]:
        """Turns a fault of the file system into an error that says what to check."""
        try:
            yield
        except (OSError, pa.ArrowException) as error:
            cause = str(error).partition(" Detail: ")[0].rstrip(".")
            if isinstance(error, OSError) and error.errno and self.is_local and action == "write":
                cause = os.strerror(error.errno)
            if self.is_local:
                suspects = "the path and its permissions"
            else:
                suspects = "the bucket, AWS_ENDPOINT_URL and credentials"
            code = "unwritable" if action == "write" else "no-such-path"
            message = f"cannot {action} {self.location}: {cause}; check {suspects}"
            raise GraphyError(code, message) from None

    def path(self, name: str) -> str:
        return f"{self.root}/{name}"

    def read(self, name: str) -> bytes | None:
        try:
            with self.system.open_input_stream(self.path(name), compression=None) as stream:
                return bytes(stream.read())
        except (FileNotFoundError, NotADirectoryError):
            return None

    def sizes(self, folder: str) -> dict[str, int]:
        """Of each file below a folder."""
        selector = fs.FileSelector(self.path(folder), allow_not_found=True, recursive=True)
        files = (each for each in self.system.get_file_info(selector) if each.is_file)
        return {file.path[len(self.root) + 1 :]: file.size for file in files}

    def write(self, name: str, data: bytes) -> None:
        """Whole or not at all."""
        self._make_folder(name)
        target = self.path(f"{name}.tmp" if self.is_local else name)
        with self.system.open_output_stream(target, compression=None) as stream:
            stream.write(data)
        if self.is_local:
            self.system.move(target, self.path(name))

    def move(self, name: str, to: str) -> None:
        self._make_folder(to)
        self.system.move(self.path(name), self.path(to))

    def remove(self, name: str) -> None:
        self.system.delete_file(self.path(name))

    def prune(self, folder: str) -> None:
        """Removes the empty folders at and below this one."""
        if not self.is_local:  # a bucket has no folders
            return
        for path, _, _ in os.walk(self.path(folder), topdown=False):
            if not os.listdir(path):
                os.rmdir(path)

    def _make_folder(self, name: str) -> None:
        if self.is_local:
            os.makedirs(os.path.dirname(self.path(name)), exist_ok=True)


def _check_location(location: str) -> None:
    if not location.strip() or "\0" in location:
        raise GraphyError("bad-option", "an export's place is a folder or s3://BUCKET/PREFIX")
    shown = without_passwords(location)
    if shown != location:
        remedy = "set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"
        raise GraphyError("bad-option", f"{shown} takes no credentials in its URL; {remedy}")


def _s3(bucket: str) -> Any:
    """Credentials come from where AWS's own tools find them."""
    endpoint = os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL")
    region = os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION")
    return fs.S3FileSystem(
        endpoint_override=endpoint or None,
        region=region or ("us-east-1" if endpoint else fs.resolve_s3_region(bucket)),
        connect_timeout=_CONNECT_SECONDS,
        request_timeout=_REQUEST_SECONDS,
        retry_strategy=fs.AwsStandardS3RetryStrategy(_ATTEMPTS),
    )
