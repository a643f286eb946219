"""Waiting for another process."""

import time


def wait_for(condition, what, seconds=120):
    """Asks ever less often, to leave the processor to the other."""
    start = time.monotonic()
    while not (result := condition()):
        waited = time.monotonic() - start
        if waited > seconds:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(min(0.005 + waited / 4, 0.3))
    return result
