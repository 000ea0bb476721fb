import os
import sys
import zipfile

import psutil
from playwright.sync_api import expect

import serving


def test_the_wheel_s_command_serves_the_themed_app_on_localhost(visit, wheel, tmp_path):
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    port, env = serving.free_port(), os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    command = [sys.executable, "-m", "linclf", f"--server.port={port}", "--server.headless=true"]
    with serving.listening(command, port, cwd=tmp_path, env=env) as app:
        page = visit(f"{app.url}/true-boundary")
        expect(page.locator("[data-do=play]")).to_have_css("background-color", "rgb(37, 99, 176)")
        sockets = psutil.Process(app.pid).net_connections()
        assert {socket.laddr.ip for socket in sockets} <= {"127.0.0.1", "::1"}
        assert list((tmp_path / "site").rglob("*.nbi"))  # so it was this copy that ran
