#!/usr/bin/env python3
"""Writes a grey checkered PNG."""

import argparse
import struct
import zlib

SQUARE = 8
SHADES = (0xE0, 0xA0)


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def checker(width, height):
    # Each row opens with its filter type, and 0 is none.
    rows = [b"\0" + bytes(SHADES[(x // SQUARE + odd) % 2] for x in range(width)) for odd in (0, 1)]
    pixels = b"".join(rows[y // SQUARE % 2] for y in range(height))
    header = struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(pixels)) + chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + chunks


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("width", type=int)
    parser.add_argument("height", type=int)
    parser.add_argument("output")
    options = parser.parse_args()
    if min(options.width, options.height) < 1:
        parser.error("the width and the height must be at least 1")
    with open(options.output, "wb") as output:
        output.write(checker(options.width, options.height))
