"""The file that the command would write, made in the same way."""

import io
import tempfile
import zipfile
from pathlib import Path

from ..batch.batch import Batch
from ..batch.job import run_job
from .state import State


def made(state: State, format: object, scratch: Path) -> dict[str, bytes]:
    """Each file by its name. A pair of themes has two."""
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        output = Path(folder, state.output(format).name)
        batch = Batch(state.picture.paths, state.keywords | {"output": [output]})
        result = run_job(batch.jobs[0]._replace(figures=False), batch.settings, threads=True)
        if result.error:
            raise type(result.error)(str(result.error).replace(str(output), output.name))
        return {path.name: path.read_bytes() for path in sorted(Path(folder).iterdir())}


def as_one(files: dict[str, bytes], stem: str) -> tuple[str, bytes]:
    """A name and its bytes: of the only file, or of an archive of several."""
    if len(files) == 1:
        return next(iter(files.items()))
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        for name, data in files.items():
            zipped.writestr(name, data)
    return f"{stem}.zip", archive.getvalue()
