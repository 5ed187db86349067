import os
import subprocess
import sys
import textwrap


def run_python(code, folder, **variables):
    """Run code in a new interpreter, which must end well."""
    command = [sys.executable, "-B", "-c", textwrap.dedent(code)]
    done = subprocess.run(
        command, cwd=folder, env=os.environ | variables, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    return done
