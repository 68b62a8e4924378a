"""Losses in TensorBoard's format.

`SummaryWriter` writes from a thread, which loses the last minutes to a kill and cannot report a full disk.
"""

import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.summary.writer.record_writer import RecordWriter

from mwpgen.errors import InputError


class Curves:
    def __init__(self, folder: Path, first_step: int) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._path = folder / f"events.out.tfevents.{time.time_ns()}"
        self._write(file_version="brain.Event:2")
        # TensorBoard then drops what a killed run logged after its checkpoint.
        self._write(step=first_step, session_log={"status": SessionLog.START})

    def add(self, split: str, values: Mapping[str, float], step: int) -> None:
        points = [{"tag": f"{split}/{name}", "simple_value": value} for name, value in values.items()]
        self._write(step=step, summary={"value": points})

    def _write(self, **fields: Any) -> None:
        try:
            with self._path.open("ab") as file:
                RecordWriter(file).write(Event(wall_time=time.time(), **fields).SerializeToString())
        except OSError as error:
            raise InputError(f"Cannot write {self._path}: {error.strerror}.") from None
