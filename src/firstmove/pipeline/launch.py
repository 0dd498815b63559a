"""Running Snakemake on a study, so that no job outlives the run."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from pydantic import BaseModel

from firstmove.basics.files import write_atomically
from firstmove.basics.locations import bundle
from firstmove.config.study import Study, read_study
from firstmove.pipeline import work
from firstmove.pipeline.plan import Plan

POLL_SECONDS = 0.5
PATIENCE_SECONDS = 30  # for Snakemake to cancel its jobs on a cluster


class Request(BaseModel):
    """What a run is for. A cluster's jobs plan from it, so the config may be edited meanwhile."""

    config: Path
    text: str
    experiments: list[str]
    results: Path
    recheck: bool

    def plan(self, root: Path) -> Plan:
        study = read_study(self.text, self.config).only(self.experiments)
        return Plan(study, self.results, root, recheck=self.recheck)


def launch(
    study: Study,
    plan: Plan,
    cores: int | None,
    on_tick: Callable[[], None],
    options: Sequence[str] = (),
) -> bool:
    """Whether Snakemake succeeded. Its own output goes to a log. The caller holds the lock.

    If the run is stopped, this raises `KeyboardInterrupt` once its jobs have ended.
    """
    request = Request(
        config=study.path.absolute(),
        text=study.text,
        experiments=list(study.experiments),
        results=plan.results.folder,
        recheck=bool(plan.checks),
    )
    write_atomically(plan.root / work.REQUEST, request.model_dump_json())
    # As a workflow profile, ours would overrule the user's. As the first of several, it gives way.
    ours = "--profile", str(bundle() / "profiles" / "default"), "--workflow-profile", "none"
    command = [sys.executable, "-P", "-m", "snakemake", *ours, *options]
    command += ["--snakefile", str(bundle() / "Snakefile"), *["--cores", str(cores)] * bool(cores)]
    command += ["--config", f"request={work.REQUEST}"]
    log = plan.root / work.SNAKEMAKE_LOG
    log.parent.mkdir(parents=True, exist_ok=True)
    with (
        log.open("w") as output,
        subprocess.Popen(
            command,
            cwd=plan.root,
            env=os.environ | {"PYTHONUTF8": "1"},
            stdin=subprocess.PIPE,  # see `end_with_launcher`
            stdout=output,
            stderr=output,
            process_group=0,
        ) as snakemake,
    ):
        _watch(snakemake, on_tick)
    return snakemake.returncode == 0


def _watch(snakemake: "subprocess.Popen[bytes]", on_tick: Callable[[], None]) -> None:
    stopped: list[float] = []

    def tell_all(number: int) -> None:
        with suppress(ProcessLookupError, PermissionError):  # they have all ended
            os.killpg(snakemake.pid, number)

    def stop(*_: object) -> None:
        tell_all(signal.SIGKILL if stopped else signal.SIGINT)
        stopped.append(time.monotonic())

    def pause(*_: object) -> None:
        tell_all(signal.SIGSTOP)
        os.kill(os.getpid(), signal.SIGSTOP)
        tell_all(signal.SIGCONT)

    try:
        with _handling({signal.SIGINT: stop, signal.SIGTERM: stop, signal.SIGTSTP: pause}):
            while snakemake.poll() is None:
                with suppress(subprocess.TimeoutExpired):
                    snakemake.wait(POLL_SECONDS)
                on_tick()
                if stopped and time.monotonic() - stopped[0] > PATIENCE_SECONDS:
                    stop()
    finally:
        tell_all(signal.SIGKILL)  # any jobs that a killed Snakemake has left
    if stopped:
        raise KeyboardInterrupt


@contextmanager
def _handling(handlers: Mapping[int, Callable[..., None]]) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        handlers = {}
    before = {number: signal.signal(number, handler) for number, handler in handlers.items()}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def end_with_launcher() -> None:
    """For Snakemake's process. Its input closes when the launcher ends, even by `kill -9`."""

    def wait() -> None:
        os.read(0, 1)
        os.killpg(os.getpid(), signal.SIGKILL)

    threading.Thread(target=wait, daemon=True).start()
