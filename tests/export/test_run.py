"""./run on a PATH of stand-ins, so that nothing is installed."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from manim_momentum.export import extras

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="./run installs Debian's packages")

ROOT = Path(__file__).parents[2]
REAL = ("bash", "cat", "cksum", "dirname", "readlink", "flock", "env", "mkdir", "cp", "sleep", "true")
STAND_INS = {
    "python3": """
        case "$*" in
            *%d.%d*) echo 3.11 ;;
            *"[:2] >"*) exit ${TOO_NEW:-0} ;;
            "-m venv"*) mkdir -p "$4/bin"; cp "$0" "$4/bin/python" ;;
            *"config list") printf '%s\\n' "$PIP_SETTINGS" ;;
            *" install "*" uv") [ -z "$NO_UV" ] && cp "${0%/*}/../../../bin/uv-to-be" "${0%/*}/uv" ;;
            *" install "*) shift 3; . install ;;
        esac""",
    "uv-to-be": 'shift; env >"$LOG.uv"; [ -z "$UV_FAILS" ] && . install',
    "install": """
        case "$*" in *narration*) [ -z "$NO_PIPER" ] || exit 1 ;; esac
        echo "packages ${0##*/} $*" >>"$LOG"; echo chatter; sleep ${SLOW:-0}; exit ${INSTALL_FAILS:-0}""",
    "pkg-config": 'exit "${NO_HEADERS:-0}"',
    "fc-list": 'echo "${FONT-Noto Sans CJK SC}"',
    "id": 'echo "${USER_ID:-1000}"',
    "apt-get": 'echo "apt-get $*" >>"$LOG"; echo chatter; exit "${APT_FAILS:-0}"',
    "sudo": 'echo "sudo $*" >>"$LOG"; "$@"',
    "cc": "",
    "pytest": "echo tested",
    "report": 'printf "%s|" "$PWD" "$VIRTUAL_ENV" "$@"; exit 7',
}


class Checkout:
    def __init__(self, folder):
        self.home, self.root, programs = folder, folder / "my course", folder / "bin"
        self.root.mkdir()
        programs.mkdir()
        for name in ("run", "pyproject.toml", "constraints.txt"):
            shutil.copy(ROOT / name, self.root)
        for name in REAL:
            (programs / name).symlink_to(shutil.which(name))
        for name, body in STAND_INS.items():
            (programs / name).write_text(f"#!/bin/sh\n{body}\n")
            (programs / name).chmod(0o755)
        self.log = folder / "log"
        self.log.touch()
        self.environment = {"PATH": str(programs), "LOG": str(self.log)}

    def run(self, *command, streams=None, **variables):
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | (streams or {})
        environment = self.environment | variables
        return subprocess.run([self.root / "run", *command], cwd=self.home, env=environment, text=True, **streams)

    def calls(self, start):
        return [line for line in self.log.read_text().splitlines() if line.startswith(start)]


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path.resolve())


def test_the_command_gets_its_arguments_folder_stdout_and_exit_code(checkout):
    result = checkout.run("report", "a b", "")
    assert (result.returncode, result.stdout) == (7, f"{checkout.home}|{checkout.root / '.venv'}|a b||")
    (call,) = checkout.calls("packages")
    assert call.startswith("packages uv ") and call.endswith("--constraint constraints.txt --editable .")


def test_each_extra_is_installed_when_it_is_first_needed_and_stays(checkout):
    commands = ["report", "--with narration report", "python3 -m pytest", "pytest", "python3 benchmarks/measure.py"]
    for command in commands:
        checkout.run(*command.split())
    (checkout.root / "constraints.txt").write_text("changed")
    checkout.run("report")
    asked = [".", ".[narration]", ".[narration,dev]", *[".[narration,dev,benchmarks]"] * 2]
    assert [call.split()[-1] for call in checkout.calls("packages")] == asked


def test_an_extra_that_does_not_exist_is_refused(checkout):
    result = checkout.run("--with", "speech", "report")
    assert (result.returncode, checkout.calls("")) == (1, [])
    assert "speech is not an extra" in result.stderr


def test_an_extra_that_cannot_be_installed_leaves_the_rest_working(checkout):
    assert checkout.run("report").returncode == 7
    assert checkout.run("--with", "narration", "report", NO_PIPER="1", OSTYPE="darwin22").returncode == 1
    assert (checkout.run("report").returncode, len(checkout.calls("packages"))) == (7, 1)


def test_a_film_that_needs_speech_asks_for_the_extra(checkout, monkeypatch):
    checkout.run("report")
    monkeypatch.setattr(os, "environ", checkout.environment | {"MOMENTUM_RUN": str(checkout.root / "run")})
    monkeypatch.setattr(extras, "find_spec", lambda name: any("narration" in call for call in checkout.calls("")))
    assert extras.has_extra("narration", "piper")


def test_uv_is_told_of_the_mirror_that_pip_knows(checkout):
    settings = [
        ":env:.index-url='http://127.0.0.1:1/first?a=b'",
        "download.trusted-host='unused'",
        "global.cert='/my certificates.pem'",
        r"global.extra-index-url='\nfile:///a\nfile:///b'",
        "global.index-url='http://127.0.0.1:1/overridden'",
        "install.no-index='true'",
    ]
    checkout.run("report", PIP_SETTINGS="\n".join(settings))
    told = dict(line.split("=", 1) for line in Path(f"{checkout.log}.uv").read_text().splitlines() if "=" in line)
    assert {name: value for name, value in told.items() if name.startswith(("UV_", "SSL_"))} == {
        "UV_INDEX_URL": "http://127.0.0.1:1/first?a=b",
        "UV_EXTRA_INDEX_URL": "file:///a file:///b",
        "SSL_CERT_FILE": "/my certificates.pem",
    }
    assert "--no-index" in checkout.calls("packages")[0]


@pytest.mark.parametrize("trouble", ["NO_UV", "UV_FAILS"])
def test_pip_installs_where_uv_cannot(checkout, trouble):
    assert checkout.run("report", **{trouble: "1"}).returncode == 7
    wanted = "packages python install --quiet --prefer-binary --constraint constraints.txt --editable ."
    assert checkout.calls("packages") == [wanted]


@pytest.mark.parametrize("name", ["pyproject.toml", "constraints.txt"])
def test_it_installs_again_only_after_a_change(checkout, name):
    checkout.run("report")
    assert (checkout.run("report").stderr, len(checkout.calls("packages"))) == ("", 1)
    (checkout.root / name).write_text("changed")
    checkout.run("report")
    assert len(checkout.calls("packages")) == 2


def test_a_failed_install_is_tried_again(checkout):
    assert checkout.run("report", INSTALL_FAILS="1").returncode == 1
    assert (checkout.run("report").returncode, len(checkout.calls("packages"))) == (7, 3)


def test_two_at_once_install_once(checkout):
    with ThreadPoolExecutor(2) as pool:
        codes = list(pool.map(lambda _: checkout.run("report", SLOW="0.2").returncode, range(2)))
    assert (codes, len(checkout.calls("packages"))) == ([7, 7], 1)


def test_a_python_newer_than_the_pins_goes_without_them(checkout):
    assert checkout.run("report", TOO_NEW="1").returncode == 7
    assert "--constraint" not in checkout.calls("packages")[0]


@pytest.mark.parametrize(("system", "code"), [("darwin22", 0), ("linux-gnu", 1)])
def test_a_mac_for_which_piper_does_not_exist_goes_without_narration(checkout, system, code):
    assert checkout.run("pytest", OSTYPE=system, NO_PIPER="1").returncode == code
    wanted = "--constraint constraints.txt --editable .[dev]"
    assert [call.endswith(wanted) for call in checkout.calls("packages")] == [True] * (code == 0)


def test_root_installs_missing_headers(checkout):
    assert checkout.run("report", NO_HEADERS="1", USER_ID="0").returncode == 7
    assert checkout.calls("apt-get install")[0].endswith(" libcairo2-dev libpango1.0-dev")


def test_without_a_terminal_others_get_the_command(checkout):
    result = checkout.run("report", NO_HEADERS="1")
    assert (result.returncode, checkout.calls("")) == (1, [])
    assert "sudo apt-get install libcairo2-dev libpango1.0-dev\n" in result.stderr


@pytest.mark.parametrize(("answer", "code", "installs"), [(b"y\n", 7, 1), (b"\n", 1, 0)])
def test_sudo_is_used_only_after_a_yes(checkout, answer, code, installs):
    import pty

    keyboard, terminal = pty.openpty()
    with os.fdopen(keyboard, "wb", buffering=0) as keys, os.fdopen(terminal, "rb") as screen:
        keys.write(answer)
        result = checkout.run("report", streams={"stdin": screen, "stderr": screen}, NO_HEADERS="1")
    assert (result.returncode, len(checkout.calls("sudo env"))) == (code, installs)


@pytest.mark.parametrize("user", ["0", "1000"])
def test_a_missing_font_does_not_block(checkout, user):
    result = checkout.run("report", FONT="", USER_ID=user, APT_FAILS="1")
    assert result.returncode == 7
    assert "install fonts-noto-cjk" in result.stderr


@pytest.mark.parametrize(("command", "ci", "installs"), [("report", "", 0), ("report", "true", 1), ("pytest", "", 1)])
def test_test_packages_are_installed_only_for_tests(checkout, command, ci, installs):
    checkout.run(command, USER_ID="0", CI=ci)
    wanted = [call for call in checkout.calls("apt-get") if "chromium libreoffice-impress poppler-utils" in call]
    assert len(wanted) == installs


def test_missing_test_packages_do_not_block(checkout):
    assert checkout.run("pytest").stdout == "tested\n"


def test_the_pins_are_names_and_versions_only():
    assert re.fullmatch(r"([a-z0-9-]+[=<]=[\w.]+\n)+", (ROOT / "constraints.txt").read_text())


@pytest.mark.parametrize(
    ("name", "version", "is_allowed"),
    [
        ("av", "15.1.0", True),  # the last for macOS 13 on Apple silicon
        ("onnxruntime", "1.19.2", True),  # for macOS 12
        ("moderngl", "5.12.0", True),  # for Intel Macs
        ("piper-tts", "1.3.0", False),  # it cannot be told where a voice's extra files are
    ],
)
def test_the_bounds(name, version, is_allowed):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lines = [*project["dependencies"], *project["optional-dependencies"]["narration"]]
    lines += (ROOT / "constraints.txt").read_text().split() * is_allowed
    bounds = [each.specifier for each in map(Requirement, lines) if each.name == name]
    assert all(version in bound for bound in bounds) == is_allowed


def test_every_pin_installs_on_the_oldest_python():
    # Debian 12 has 3.11.2, and some packages ask for a later patch release.
    pins = (ROOT / "constraints.txt").read_text().replace("<=", "==").split()
    pinned = [each for each in distributions() if f"{canonicalize_name(each.name)}=={each.version}" in pins]
    assert pinned
    assert [each.name for each in pinned if "3.11.0" not in SpecifierSet(each.metadata["Requires-Python"] or "")] == []
