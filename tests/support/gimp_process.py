"""A real GIMP with the built plug-in, driven through its Script-Fu server on the loopback address."""

import os
import shutil
import signal
import socket
import struct
import subprocess
import time
from pathlib import Path

import numpy as np
from PIL import Image

STOCK = ("script-fu", "file-png", "file-pnm", "file-tiff", "fractal-explorer")


class SchemeError(Exception):
    pass


def quote(text):
    """A Scheme expression for the text. One literal holds at most 1,023 bytes."""
    pieces = [str(text)[i:i + 400] for i in range(0, len(str(text)), 400)]
    escaped = [piece.replace("\\", "\\\\").replace('"', '\\"') for piece in pieces]
    return "(string-append " + " ".join(f'"{piece}"' for piece in escaped) + ")"


def wait_for(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(0.05)
    return result


class Gimp:
    def __init__(self, folder, plugin, env=None, gui=False, hurry=()):
        """The stock plug-ins named in `hurry` skip loading GEGL's operations, which takes most of their time."""
        self.folder = Path(folder)
        # GIMP runs every executable in a searched folder, so the plug-in is staged alone.
        stage = self.folder / "stage"
        (stage / "vkfractal").mkdir(parents=True, exist_ok=True)
        shutil.copy(plugin, stage / "vkfractal")
        library = subprocess.check_output(["pkg-config", "--variable=gimplibdir", "gimp-2.0"], text=True).strip()
        stock = [f"{library}/plug-ins/{name}" for name in STOCK if name not in hurry]
        for name in hurry:
            (stage / name).write_text(f'#!/bin/sh\nGEGL_PATH= BABL_INHIBIT_CACHE=1 exec {library}/plug-ins/{name}/{name} "$@"\n')
            (stage / name).chmod(0o755)
        gimprc = self.folder / "gimprc"
        gimprc.write_text("(check-updates no)\n(save-session-info no)\n")
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        environment = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
        environment.update(GIMP2_DIRECTORY=str(self.folder / "profile"), NO_AT_BRIDGE="1",
                           GIMP_TESTING_PLUGINDIRS=":".join([str(stage), *stock]), **(env or {}))
        self.log = self.folder / "log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*(["gimp", "-n", "-s"] if gui else ["gimp-console", "-i"]), "-c", "-f", "-g", gimprc,
                 "--stack-trace-mode=never", "-b", f'(plug-in-script-fu-server 1 "127.0.0.1" {port} "/dev/null")'],
                env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True)
        self.connection = wait_for(lambda: self._connect(port), "GIMP to start")
        self.replies = self.connection.makefile("rb")

    def _connect(self, port):
        assert self.process.poll() is None, self.log.read_text()
        try:
            return socket.create_connection(("127.0.0.1", port), timeout=300)
        except ConnectionRefusedError:
            return None

    def close(self):
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.replies.close()
        self.connection.close()

    def send(self, expression):
        data = expression.encode()
        self.connection.sendall(b"G" + struct.pack(">H", len(data)) + data)

    def receive(self):
        _, failed, length = struct.unpack(">cBH", self.replies.read(4))
        text = self.replies.read(length).decode().strip()
        if failed:
            raise SchemeError(text)
        return text

    def __call__(self, expression):
        self.send(expression)
        return self.receive()

    def numbers(self, expression):
        return [int(word) for word in self(expression).translate(str.maketrans("()#", "   ")).split()]

    def number(self, expression):
        return self.numbers(expression)[0]

    def text(self, expression):
        """The first result of a procedure that returns a string."""
        return self(f"(begin (display (car {expression})) 0)")[:-1]

    def image(self, width, height, kind="RGB", precision="PRECISION-U8-GAMMA"):
        return self.number(f"(gimp-image-new-with-precision {width} {height} {kind} {precision})")

    def layers(self, image):
        return self.numbers(f"(gimp-image-get-layers {image})")[1:]

    def render(self, image, settings="", drawable=-1):
        return self.number(f"(plug-in-vkfractal RUN-NONINTERACTIVE {image} {drawable} {quote(settings)})")

    def lowpoly(self, image, drawable, settings=""):
        return self.number(f"(plug-in-vkfractal-lowpoly RUN-NONINTERACTIVE {image} {drawable} {quote(settings)})")

    def load(self, pixels):
        """A new image with these 8-bit pixels, and its layer."""
        path = self.folder / "loaded.png"
        Image.fromarray(pixels.astype("u1")).save(path, compress_level=1)
        image = self.number(f'(file-png-load RUN-NONINTERACTIVE "{path}" "name")')
        return image, self.layers(image)[0]

    def settings(self, image, layer):
        return self.text(f"(plug-in-vkfractal-get-settings RUN-NONINTERACTIVE {image} {layer})")

    def pixels(self, image, layer):
        path = self.folder / "layer.png"
        self(f'(file-png-save RUN-NONINTERACTIVE {image} {layer} "{path}" "name" 0 1 0 0 0 0 0)')
        return np.array(Image.open(path).convert("RGBA")).astype(int)

    def swap_red_and_green_primaries(self, image):
        numbers = self.numbers(f"(gimp-image-get-effective-color-profile {image})")
        srgb = bytes(number % 256 for number in numbers[1:])
        swapped = srgb.replace(b"rXYZ", b"tmp!").replace(b"gXYZ", b"rXYZ").replace(b"tmp!", b"gXYZ")
        (self.folder / "swapped.icc").write_bytes(swapped)
        self(f'(gimp-image-set-color-profile-from-file {image} "file://{self.folder}/swapped.icc")')

    def plugin_processes(self):
        found = subprocess.run(["pgrep", "-f", str(self.folder / "stage/vkfractal/vkfractal")], capture_output=True)
        return [int(pid) for pid in found.stdout.split()]
