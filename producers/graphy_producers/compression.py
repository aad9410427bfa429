"""How derived files are compressed. Zstandard is several times as fast as zlib, and smaller."""

from __future__ import annotations

import sys

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


_compressor = zstd.ZstdCompressor(level=1)  # making one costs more than a small file does


def compress(data: bytes) -> bytes:
    return _compressor.compress(data, zstd.ZstdCompressor.FLUSH_FRAME)


def decompress(data: bytes) -> bytes:
    return zstd.ZstdDecompressor().decompress(data)  # of one frame, which is quicker
