"""Maps the source folders into one package, and finds the packages beneath them."""

from setuptools import find_packages, setup

FOLDERS = {"mazemage": "app"} | {
    f"mazemage.{folder}": folder
    for folder in ("agents", "common", "configs", "envs", "eval", "play", "train")
}
inner = [f"{name}.{found}" for name, folder in FOLDERS.items() for found in find_packages(folder)]
setup(package_dir=FOLDERS, packages=[*FOLDERS, *inner])
