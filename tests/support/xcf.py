"""The numbers that an XCF stores, with no conversion by GIMP. It reads versions 11 and later, compressed as RLE."""

import struct

import numpy as np

TYPES = {1: "u1", 2: ">u2", 3: ">u4", 5: ">f2", 6: ">f4", 7: ">f8"}
TILE = 64


class Reader:
    def __init__(self, data, at):
        self.data, self.at = data, at

    def take(self, count):
        self.at += count
        return self.data[self.at - count:self.at]

    def unpack(self, layout):
        return struct.unpack(">" + layout, self.take(struct.calcsize(">" + layout)))

    def properties(self):
        return {kind: self.take(size) for kind, size in iter(lambda: self.unpack("II"), (0, 0))}

    def pointers(self):
        return [Reader(self.data, at) for at, in iter(lambda: self.unpack("Q"), (0,))]

    def runs(self, count):
        done = bytearray()
        while len(done) < count:
            code, = self.unpack("B")
            length = self.unpack("H")[0] if code in (127, 128) else code + 1 if code < 127 else 256 - code
            done += self.take(1) * length if code <= 127 else self.take(length)
        return done


def top_layer(path):
    """Rows, columns and channels, from 0 to 1."""
    data = path.read_bytes()
    image = Reader(data, len("gimp xcf v011\0"))
    kind = np.dtype(TYPES[image.unpack("4I")[3] // 100])
    image.properties()
    layer = image.pointers()[0]
    layer.take(layer.unpack("4I")[3])
    layer.properties()
    hierarchy = Reader(data, layer.unpack("Q")[0])
    width, height, depth, first_level = hierarchy.unpack("3IQ")
    tiles = iter(Reader(data, first_level + 8).pointers())
    pixels = np.zeros((height, width, depth), "u1")
    for y in range(0, height, TILE):
        for x in range(0, width, TILE):
            part, tile = pixels[y:y + TILE, x:x + TILE], next(tiles)
            for byte in range(depth):
                part[..., byte] = np.reshape(tile.runs(part[..., 0].size), part.shape[:2])
    return pixels.view(kind) / (np.iinfo(kind).max if kind.kind == "u" else 1.0)
