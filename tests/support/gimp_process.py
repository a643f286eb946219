"""A real GIMP with the built plug-in, driven through its Script-Fu server on the loopback address."""

import contextlib
import os
import shlex
import shutil
import signal
import socket
import struct
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

import xcf
from faults import with_fault
from waiting import wait_for

VERSION = os.environ["VKF_GIMP"]
GIMP3 = VERSION == "3.0"
SUFFIX = "-3" if GIMP3 else "-2.10"
STOCK = ("script-fu", "file-png", "file-pnm", "file-tiff", "fractal-explorer", *["script-fu-server"] * GIMP3)
QUIET_START = '(config-version "3.99.0")\n(show-welcome-dialog no)\n'


def gimp_folder(variable):
    return Path(subprocess.check_output(["pkg-config", f"--variable={variable}", f"gimp-{VERSION}"], text=True).strip())


def one(drawable):
    """The argument for this drawable, or for none if it is -1."""
    return f"#({'' if drawable == -1 else drawable})" if GIMP3 else drawable


class SchemeError(Exception):
    pass


def quote(text):
    """A Scheme expression for the text. One literal holds at most 1,023 bytes."""
    pieces = [str(text)[i:i + 400] for i in range(0, len(str(text)), 400)]
    escaped = [piece.replace("\\", "\\\\").replace('"', '\\"') for piece in pieces]
    return "(string-append " + " ".join(f'"{piece}"' for piece in escaped) + ")"


class Gimp:
    def __init__(self, folder, plugin, operation=None, env=None, gui=False, hurry=(), preferences=""):
        """The stock plug-ins named in `hurry` skip loading GEGL's operations, which takes most of their time."""
        self.folder = Path(folder)
        # GIMP runs every executable in a searched folder, so the plug-in is staged alone, behind a script.
        stage = self.folder / "stage"
        (stage / "vkfractal").mkdir(parents=True, exist_ok=True)
        self.plugin = self.folder / "vkfractal"
        shutil.copy(plugin, self.plugin)
        self._stage_plugin({})
        library = gimp_folder("gimplibdir")
        stock = [f"{library}/plug-ins/{name}" for name in STOCK if name not in hurry]
        for name in hurry:
            (stage / name).write_text(f'#!/bin/sh\nGEGL_PATH= BABL_INHIBIT_CACHE=1 exec {library}/plug-ins/{name}/{name} "$@"\n')
            (stage / name).chmod(0o755)
        gimprc = self.folder / "gimprc"
        gimprc.write_text("(check-updates no)\n(save-session-info no)\n" + GIMP3 * QUIET_START + preferences)
        if operation:
            (self.folder / "data/gegl-0.4/plug-ins").mkdir(parents=True)
            shutil.copy(operation, self.folder / "data/gegl-0.4/plug-ins")
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        # GIMP 3.2 logs criticals of its own for each key that Xvfb sends. The fixture finds ours in the log.
        dropped = ["DISPLAY", *["G_DEBUG"] * (gui and GIMP3)]
        environment = {name: value for name, value in os.environ.items() if name not in dropped}
        environment.update(GIMP2_DIRECTORY=str(self.folder / "profile"), GIMP3_DIRECTORY=str(self.folder / "profile"),
                           XDG_DATA_HOME=str(self.folder / "data"), NO_AT_BRIDGE="1", GSETTINGS_BACKEND="memory",
                           GIMP_TESTING_PLUGINDIRS=":".join([str(stage), *stock]), **(env or {}))
        self.environment = environment
        self.log, self.already_told, self.displays = self.folder / "log", 0, []
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*([f"gimp{SUFFIX}", "-n", "-s"] if gui else [f"gimp-console{SUFFIX}", "-i"]), "-c",
                 *["-f"] * (not gui), "-g", gimprc,
                 "--stack-trace-mode=never", "--batch-interpreter=plug-in-script-fu-eval",
                 "-b", f'(plug-in-script-fu-server 1 "127.0.0.1" {port} "/dev/null")'],
                env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True)
        self.connection = wait_for(lambda: self._connect(port), "GIMP to start")
        self.owes_reply = False
        self.replies = self.connection.makefile("rb")
        if GIMP3:
            self(f'(load "{Path(__file__).with_name("gimp3.scm")}")')

    def _stage_plugin(self, env):
        script = self.folder / "stage/vkfractal/vkfractal"
        variables = "".join(f"export {name}={shlex.quote(value)}\n" for name, value in env.items())
        script.write_text(f'#!/bin/sh\n{variables}exec {self.plugin} "$@"\n')
        script.chmod(0o755)

    @contextlib.contextmanager
    def plugin_environment(self, env):
        """For the calls within, which so need no GIMP of their own."""
        self._stage_plugin(env)
        try:
            yield
        finally:
            self._stage_plugin({})

    def told(self):
        """GIMP's messages since the test began."""
        return self.log.read_text()[self.already_told:]

    def _connect(self, port):
        assert self.process.poll() is None, self.log.read_text()
        try:
            return socket.create_connection(("127.0.0.1", port), timeout=300)
        except ConnectionRefusedError:
            return None

    def close(self):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.replies.close()
        self.connection.close()

    def send(self, expression):
        data = expression.encode()
        self.connection.sendall(b"G" + struct.pack(">H", len(data)) + data)
        self.owes_reply = True

    def receive(self):
        self.owes_reply = False
        _, failed, length = struct.unpack(">cBH", self.replies.read(4))
        text = self.replies.read(length).decode().removesuffix("#<EOF>").strip()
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

    def array(self, expression):
        """GIMP 2.10 puts the length first."""
        return self.numbers(expression)[not GIMP3:]

    def text(self, expression):
        """The first result of a procedure that returns a string."""
        return self(f"(begin (display (car {expression})) 0)")[:-1]

    def image(self, width, height, kind="RGB", precision="PRECISION-U8-GAMMA"):
        return self.number(f"(gimp-image-new-with-precision {width} {height} {kind} {precision})")

    def show(self, image, name):
        self(f'(gimp-image-set-filename {image} "{name}.xcf")')
        self.displays.append(self.number(f"(gimp-display-new {image})"))

    def layers(self, image):
        return self.array(f"(gimp-image-get-layers {image})")

    def render(self, image, settings="", drawable=-1):
        return self.number(f"(plug-in-vkfractal RUN-NONINTERACTIVE {image} {one(drawable)} {quote(settings)})")

    def lowpoly(self, image, drawable, settings=""):
        return self.number(f"(plug-in-vkfractal-lowpoly RUN-NONINTERACTIVE {image} {one(drawable)} {quote(settings)})")

    def load(self, pixels):
        """A new image with these 8-bit pixels, and its layer."""
        path = self.folder / "loaded.png"
        Image.fromarray(pixels.astype("u1")).save(path, compress_level=1)
        image = self.number(f'(file-png-load RUN-NONINTERACTIVE "{path}" "name")')
        return image, self.layers(image)[0]

    def settings(self, image, layer):
        return self.text(f"(plug-in-vkfractal-get-settings RUN-NONINTERACTIVE {image} {one(layer)})")

    def alone(self, image, layer):
        """A new image of the same kind, with only the layer's own pixels."""
        return self.number(f"""
            (let* ((copy (car (gimp-image-duplicate {image})))
                   (layer (car (gimp-layer-new-from-drawable {layer} copy))))
              (for-each (lambda (old) (gimp-image-remove-layer copy old))
                        (vector->list (car (reverse (gimp-image-get-layers copy)))))
              (gimp-image-insert-layer copy layer 0 0)
              (gimp-item-set-lock-position layer FALSE)
              (if (> (car (gimp-layer-get-mask layer)) 0) (gimp-layer-remove-mask layer MASK-DISCARD))
              {GIMP3 * "(gimp-item-set-lock-visibility layer FALSE)"}
              (gimp-item-set-visible layer TRUE)
              (gimp-layer-set-opacity layer 100)
              (gimp-layer-set-mode layer LAYER-MODE-NORMAL)
              (gimp-image-resize-to-layers copy)
              copy)""")

    def pixels(self, image, layer):
        """In 8 bits, without its mask."""
        path = self.folder / "layer.png"
        if GIMP3:
            copy = self.alone(image, layer)
            self.export(copy, path)
            self(f"(gimp-image-delete {copy})")
        else:
            self(f'(file-png-save RUN-NONINTERACTIVE {image} {layer} "{path}" "name" 0 1 0 0 0 0 0)')
        return np.array(Image.open(path).convert("RGBA")).astype(int)

    def export(self, image, path):
        """The whole image, in GIMP 3, whose exporter crashes on some precisions when a script calls it."""
        precision = self.number(f"(gimp-image-get-precision {image})")
        if precision != 150:
            self(f"(gimp-image-convert-precision {image} PRECISION-U8-GAMMA)")
        self(f'(file-png-export #:run-mode 1 #:image {image} #:file "{path}" #:compression 1 #:save-transparent 1 '
             '#:include-color-profile 1 #:include-thumbnail 0)')

    def visible(self, image):
        self.export(image, self.folder / "visible.png")
        return np.array(Image.open(self.folder / "visible.png").convert("RGBA")).astype(int)

    def stored(self, image, drawable):
        """The numbers of a layer or a mask, from 0 to 1."""
        copy, path = self.alone(image, drawable), self.folder / "stored.xcf"
        # The layer's mode makes it a version that has the precision and long pointers.
        self(f'(begin (gimp-xcf-save 0 {copy} {self.layers(copy)[0]} "{path}" "name") (gimp-image-delete {copy}))')
        return xcf.top_layer(path)

    def channel(self, image, channel):
        """Its values, from 0 to 1, as the alpha that they give a white layer."""
        layer = self.number(f"""
            (let* ((kept (car (gimp-selection-save {image})))
                   (layer (car (gimp-layer-new {image} (car (gimp-drawable-width {channel}))
                                               (car (gimp-drawable-height {channel}))
                                               RGBA-IMAGE "white" 100 LAYER-MODE-NORMAL))))
              (gimp-image-insert-layer {image} layer 0 0)
              (gimp-image-select-item {image} CHANNEL-OP-REPLACE {channel})
              (gimp-drawable-edit-fill layer FILL-WHITE)
              (gimp-image-select-item {image} CHANNEL-OP-REPLACE kept)
              layer)""")
        values = self.stored(image, layer)[..., 3]
        self(f"(gimp-image-remove-layer {image} {layer})")
        return values

    def pixel(self, drawable, x, y):
        """In 8 bits, as stored."""
        image = self.number(f"(gimp-item-get-image {drawable})")
        return list(np.rint(255 * self.stored(image, drawable)[y, x]))

    def set_profile(self, image, profile):
        (self.folder / "profile.icc").write_bytes(profile)
        self(f"(gimp-image-set-color-profile-from-file {image} {self.file(self.folder / 'profile.icc')})")

    def file(self, path):
        return quote(path if GIMP3 else f"file://{path}")

    def profile(self, image):
        if GIMP3:
            # Its Script-Fu cannot take bytes from a procedure.
            copy = self.number(f"(gimp-image-duplicate {image})")
            self(f'(gimp-image-insert-layer {copy} (car (gimp-layer-new-from-visible {copy} {copy} "any")) 0 0)')
            self.export(copy, self.folder / "profiled.png")
            return Image.open(self.folder / "profiled.png").info["icc_profile"]
        return bytes(number % 256 for number in self.array(f"(gimp-image-get-effective-color-profile {image})"))

    def swap_red_and_green_primaries(self, image):
        self.set_profile(image, self.profile(image).replace(b"rXYZ", b"tmp!").replace(b"gXYZ", b"rXYZ").replace(b"tmp!", b"gXYZ"))

    def gray_indexed_image(self, width, height):
        """With 32 levels, 8 apart."""
        image, _ = self.load(np.dstack([np.tile(8 * np.arange(32), (2, 1))] * 3))
        self(f'(begin (gimp-image-convert-indexed {image} 0 0 32 0 0 "") (gimp-image-resize {image} {width} {height} 0 0))')
        return image

    def plugin_processes(self):
        found = subprocess.run(["pgrep", "-f", f"^{self.plugin} "], capture_output=True)
        return [int(pid) for pid in found.stdout.split()]

    def kill_plugin(self):
        for process in self.plugin_processes():
            with contextlib.suppress(ProcessLookupError):
                os.kill(process, signal.SIGKILL)

    def start_and_pause(self, call):
        """The plug-in's process, stopped at its first submission. Stopped from outside, it might be sending GIMP a tile."""
        def stopped():
            return subprocess.run(["pgrep", "--runstates=T", "-f", f"^{self.plugin} "], capture_output=True).stdout

        with self.plugin_environment(with_fault("vkQueueSubmit 1 stop")):
            self.send(call)
            return int(wait_for(stopped, "the plug-in to stop"))

    def clear_up(self):
        """For the next test, even after a failure."""
        if self.owes_reply:
            self.kill_plugin()
            with contextlib.suppress(SchemeError):
                self.receive()
        while self.displays:
            # A test may have closed it.
            with contextlib.suppress(SchemeError):
                self(f"(gimp-display-delete {self.displays.pop()})")
        self.already_told = len(self.log.read_text())
