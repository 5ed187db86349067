"""Finds a Chromium that starts. Run as a script, as by `make test`, it installs one if need be."""

import os
import shlex
import shutil
import subprocess
import sys

from playwright.sync_api import Error, sync_playwright

# The headless shell has no window to set up, so it opens a page in about half the time.
_NAMES = (
    *("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
_QUIET = (
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)
_PACKAGES = {
    "apt-get": ("update", "install --yes chromium-headless-shell", "install --yes chromium"),
    "dnf": ("install --assumeyes chromium",),
    "pacman": ("--sync --needed --noconfirm chromium",),
    "brew": ("install --cask google-chrome",),
}
ADVICE = "No Chromium starts. Run `make browser`, or set MAZEMAGE_CHROMIUM to its or Chrome's path."


def launch(playwright):
    """Start the browser that MAZEMAGE_CHROMIUM names, or else the system's or Playwright's."""
    chosen = os.environ.get("MAZEMAGE_CHROMIUM")
    installed = [*filter(None, map(shutil.which, _NAMES)), None]
    for path in [shutil.which(chosen) or chosen] if chosen else installed:
        try:
            return playwright.chromium.launch(executable_path=path, args=list(_QUIET))
        except Error as error:
            failure = error
    raise Error(f"{failure.message}\n{ADVICE}")


def failure_to_start():
    with sync_playwright() as playwright:
        try:
            launch(playwright).close()
        except Error as error:
            return error.message
    return None


def run(*command):
    print(shlex.join(command), flush=True)
    return subprocess.run(command).returncode == 0


def attempts():
    """Try one more way at each step. Those that need no root come first."""
    playwright = sys.executable, "-m", "playwright"
    if run(*playwright, "install", "--only-shell", "chromium"):
        yield
        yield run(*playwright, "install-deps", "chromium-headless-shell")
    if manager := next(filter(shutil.which, _PACKAGES), None):
        needs_root = manager != "brew" and os.geteuid() != 0
        sudo = ["sudo"] if needs_root and shutil.which("sudo") else []
        for arguments in _PACKAGES[manager]:
            yield run(*sudo, manager, *arguments.split())


def install():
    """Give None once a browser starts, or else why none does."""
    failure = failure_to_start()
    if failure and not os.environ.get("MAZEMAGE_CHROMIUM"):
        os.environ.setdefault("DEBIAN_FRONTEND", "noninteractive")
        for _ in attempts():
            if not (failure := failure_to_start()):
                break
    return failure


if __name__ == "__main__":
    sys.exit(install())
