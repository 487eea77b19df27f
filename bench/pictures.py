"""Made-up photos and screenshots, as large as cameras and browsers make them."""

import itertools
import random
import struct
import subprocess
import zlib


def photo(width: int, height: int, *options: str, on_its_side: bool = False) -> bytes:
    """A JPEG of some 2 bits a pixel. `options` are cjpeg's."""
    grain = random.Random(width)
    walk = itertools.accumulate(grain.randint(-6, 6) for _ in range(3 * (width + height)))
    strip = bytes(abs(level % 510 - 255) for level in walk)
    starts = (3 * (y + grain.randrange(3)) % (3 * height) for y in range(height))
    pixels = b"".join(strip[start:start + 3 * width] for start in starts)
    header = f"P6 {width} {height} 255\n".encode()
    jpeg = subprocess.check_output(["cjpeg", "-quality", "92", *options], input=header + pixels)
    orientation = struct.pack(">IHHHIHHI", 8, 1, 0x112, 3, 1, 6 if on_its_side else 1, 0, 0)
    exif = b"Exif\0\0MM\0*" + orientation
    return jpeg[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + jpeg[2:]


def screenshot(width: int, height: int, depth: int = 8) -> bytes:
    """An RGBA PNG: lines of something like text, on white."""
    ink = random.Random(width)
    white, black = b"\xff" * (depth // 2), b"\x20" * (3 * depth // 8) + b"\xff" * (depth // 8)
    text = [b"".join(ink.choices([white, black], [5, 1], k=width)) for _ in range(40)]
    rows = (ink.choice(text) if y % 40 < 14 else white * width for y in range(height))
    deflater = zlib.compressobj()
    pixels = b"".join(deflater.compress(b"\0" + row) for row in rows) + deflater.flush()
    header = struct.pack(">IIBBBBB", width, height, depth, 6, 0, 0, 0)
    chunks = [b"IHDR" + header, b"IDAT" + pixels, b"IEND"]
    framed = (struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
