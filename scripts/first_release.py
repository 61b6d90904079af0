"""From a simulated file to a release, a report and a withdrawal, by the commands. For trying another system."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SAMPLE = str(ROOT / "sample_data" / "simulated_heartrate_seconds.csv.gz")
COMMAND = [sys.executable, "-m", "core"]


def pulseveil(*arguments: str) -> str:
    began = time.monotonic()
    done = subprocess.run([*COMMAND, *arguments], cwd=ROOT, capture_output=True, encoding="utf-8", timeout=300)
    print(f"exit {done.returncode} after {time.monotonic() - began:.0f} s: {' '.join(arguments[:2])}", flush=True)
    if done.returncode:
        sys.exit(ascii(done.stderr[-2000:]))
    return done.stdout


def serves_its_page() -> None:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    environment = os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"}
    app = subprocess.Popen([*COMMAND, "app", f"--port={port}"], cwd=ROOT, env=environment, stdout=subprocess.DEVNULL)
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        for _ in range(90):
            try:
                with direct.open(f"http://127.0.0.1:{port}/", timeout=5) as page:
                    assert (page.status, app.poll()) == (200, None)
                print("the app serves its page", flush=True)
                return
            except OSError:
                if app.poll() is not None:
                    break
                time.sleep(1)
        sys.exit("The app did not answer.")
    finally:
        if os.name == "nt":
            subprocess.run(["taskkill", "/f", "/t", "/pid", str(app.pid)], capture_output=True)
        app.kill()


with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
    os.environ["PULSEVEIL_HOME"] = f"{folder}/home"
    setting = ["--generator=patients", "--epsilon=1"]
    print(sys.platform, sys.version, sys.stdout.encoding, flush=True)
    pulseveil("--help")
    assert len(json.loads(pulseveil("inspect", SAMPLE, "--json"))["people"]) == 4
    pulseveil("study", "create", "s", "--unit=person", "--budget=2")
    pulseveil("study", "propose", "s", SAMPLE, *setting)  # its attacks run in a background worker
    pulseveil("release", SAMPLE, *setting, "--study=s", f"--out={folder}/out")
    assert (Path(folder) / "out" / "data-card.pdf").read_bytes().startswith(b"%PDF")
    # The sample is known by the hash of its readings, so this shows that they were read exactly.
    assert "simulated" in (Path(folder) / "out" / "guarantee.json").read_text("utf-8")
    pulseveil("ask", SAMPLE, "--study=s", "--question=mean-rate", "--epsilon=0.5")
    pulseveil("report", "--study=s", f"--out={folder}/report.pdf")
    assert (Path(folder) / "report.pdf").read_bytes().startswith(b"%PDF")
    pulseveil("study", "withdraw", "s", "sim-1")
    assert "ε" in pulseveil("study", "show", "s")
    pulseveil("attack", SAMPLE, "--generator=dpctgan", "--epsilon=1", "--rounds=2")  # loads torch in a worker
    serves_its_page()
