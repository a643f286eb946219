"""A 1366x768 X display with a window manager, and a hand on its mouse and keyboard."""

import os
import subprocess
import time

import numpy as np
from PIL import ImageGrab

from waiting import wait_for


class Desktop:
    def __init__(self, size="1366x768"):
        self.server = subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0",
                                        f"{size}x24"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.display = ":" + self.server.stdout.readline().strip()
        self.env = {**os.environ, "DISPLAY": self.display}
        self.manager = subprocess.Popen(["openbox"], env=self.env, stdout=subprocess.DEVNULL,
                                        stderr=subprocess.DEVNULL)

    def close(self):
        for process in (self.manager, self.server):
            process.terminate()
            process.wait()
        self.server.stdout.close()

    def do(self, *words):
        return subprocess.run(["xdotool", *map(str, words)], env=self.env, capture_output=True, text=True,
                              timeout=60).stdout.strip()

    def find(self, title):
        return self.do("search", "--onlyvisible", "--name", title).split("\n")[0]

    def activate(self, title):
        window = wait_for(lambda: self.find(title), f"a window called {title}")
        self.do("windowactivate", "--sync", window)
        return window

    def choose_file(self, key, title, path):
        """Opens a chooser with the key, and answers it."""
        def answered():
            # A chooser that is still loading its folder drops what is typed.
            self.do("sleep", 0.5, "key", "ctrl+l", "ctrl+a", "ctrl+v", "sleep", 0.5, "key", "Return")
            return any(time.sleep(0.1) or not self.find(title) for _ in range(80))

        self.set_clipboard(str(path))
        self.do("key", key)
        self.activate(title)
        wait_for(answered, "the chooser to close")

    def geometry(self, window):
        """Left, top, width and height on the screen."""
        lines = subprocess.check_output(["xwininfo", "-id", window], env=self.env, text=True).splitlines()
        values = dict(line.strip().split(":", 1) for line in lines if ":" in line)
        return [int(values[key]) for key in ("Absolute upper-left X", "Absolute upper-left Y", "Width", "Height")]

    def screen(self):
        return np.array(ImageGrab.grab(xdisplay=self.display)).astype(int)

    def set_clipboard(self, text):
        subprocess.run(["xclip", "-selection", "clipboard"], env=self.env, input=text, text=True, check=True,
                       stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        wait_for(lambda: self.clipboard() == text, "the clipboard")

    def clipboard(self):
        return subprocess.run(["xclip", "-selection", "clipboard", "-o"], env=self.env, capture_output=True,
                              text=True, timeout=60).stdout
