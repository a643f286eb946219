"""Small ICC profiles, and what their colors are in sRGB, worked out without Little CMS."""

import struct

import numpy as np

from expected import to_srgb

# x and y of white, red, green and blue.
SRGB = np.array([[0.3127, 0.329], [0.64, 0.33], [0.3, 0.6], [0.15, 0.06]])
ADOBE = np.array([[0.3127, 0.329], [0.64, 0.33], [0.21, 0.71], [0.15, 0.06]])
PROPHOTO = np.array([[0.3457, 0.3585], [0.7347, 0.2653], [0.1596, 0.8404], [0.0366, 0.0001]])
D50 = np.array([0.9642, 1, 0.8249])
BRADFORD = np.array([[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]])


def to_xyz(space):
    """From linear RGB, with white adapted to D50."""
    white, *primaries = (np.array([x, y, 1 - x - y]) / y for x, y in space)
    matrix = np.transpose(primaries) * np.linalg.solve(np.transpose(primaries), white)
    return np.linalg.solve(BRADFORD, np.diag(BRADFORD @ D50 / (BRADFORD @ white)) @ BRADFORD @ matrix)


def in_srgb(space, linear):
    return to_srgb(np.linalg.solve(to_xyz(SRGB), to_xyz(space) @ linear).clip(0, 1))


def fixed(numbers):
    return np.rint(65536 * np.array(numbers)).astype(">i4").tobytes()


def assemble(kind, space, tags):
    tags = {b"wtpt": b"XYZ \0\0\0\0" + fixed(D50), **tags}
    start, table, data = 132 + 12 * len(tags), b"", b""
    for name, content in tags.items():
        table += struct.pack(">4sII", name, start + len(data), len(content))
        data += content + bytes(-len(content) % 4)
    header = struct.pack(">I4xI4s4s4s12x4s28x12s48x", start + len(data), 0x2100000, kind, space, b"XYZ ", b"acsp", fixed(D50))
    return header + struct.pack(">I", len(tags)) + table + data


def curve(power):
    return struct.pack(">4s4xIH", b"curv", 1, round(256 * power))


def rgb(space, power):
    colorants = {name + b"XYZ": b"XYZ \0\0\0\0" + fixed(xyz) for name, xyz in zip((b"r", b"g", b"b"), to_xyz(space).T)}
    return assemble(b"mntr", b"RGB ", {**colorants, **{name: curve(power) for name in (b"rTRC", b"gTRC", b"bTRC")}})


def gray(power):
    return assemble(b"mntr", b"GRAY", {b"kTRC": curve(power)})


def light_under(inks):
    """Linear sRGB on a press whose inks each take a share of the light, so that a table of two points a side is exact."""
    return 1 - inks @ np.array([[0.6, 0.1, 0], [0.1, 0.6, 0.1], [0, 0, 0.6], [0.3, 0.3, 0.3]])


def inks():
    corners = light_under(np.indices((2, 2, 2, 2)).reshape(4, -1).T) @ to_xyz(SRGB).T
    straight = struct.pack(">HH", 0, 65535)
    table = (struct.pack(">4s4xBBBx", b"mft2", 4, 3, 2) + fixed(np.eye(3)) + struct.pack(">HH", 2, 2) + 4 * straight
             + np.rint(32768 * corners.clip(0)).astype(">u2").tobytes() + 3 * straight)
    return assemble(b"scnr", b"CMYK", {b"A2B0": table})


def inks_in_srgb(amounts):
    return to_srgb(light_under(amounts))
