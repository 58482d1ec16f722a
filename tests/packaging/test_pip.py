"""Each way of installing with pip. These fetch packages, so they run only when asked for."""

import os
import shutil
import subprocess
import sys

import pytest

pytestmark = [
    pytest.mark.skipif(not os.environ.get("TERZETTO_TEST_PIP"), reason="set TERZETTO_TEST_PIP=1"),
    pytest.mark.timeout(900),
]


def run(*command, **options):
    subprocess.run(command, check=True, **options)


def wheel(checkout, folder):
    run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", folder, checkout)
    [file] = folder.glob("terzetto-*.whl")
    return [file]


def sdist(checkout, folder):
    run(sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", folder, cwd=checkout)
    return [*folder.glob("terzetto-*.tar.gz")]


def editable(checkout, _folder):
    return ["--editable", checkout]


def git_url(checkout, _folder):
    return [f"git+{checkout.as_uri()}"]


@pytest.fixture
def environment(tmp_path):
    run(sys.executable, "-m", "venv", tmp_path / "environment")
    yield tmp_path / "environment"
    shutil.rmtree(tmp_path / "environment")  # most of a gigabyte


@pytest.mark.parametrize("source", [wheel, sdist, editable, git_url])
def test_an_install_compiles_and_plays_the_demo_from_a_read_only_folder(
    source, environment, newcomer, tmp_path, pytestconfig
):
    arguments = source(pytestconfig.rootpath, tmp_path)
    run(environment / "bin/pip", "install", "--quiet", "--no-compile", *arguments)
    terzetto = environment / "bin/terzetto"
    with newcomer.unable_to_write(environment):
        newcomer.output(terzetto, "run", "--demo", "--frames=1")  # the wait for the compiler
        assert "video: vulkan" in newcomer.watch_demo(terzetto)
    assert "video: opengl" in newcomer.watch_demo(terzetto, "--gl-backend=opengl", "--filter=hqx")
