"""Large MP4s, beside FFmpeg alone on the same frames, which it reads as YUV from a file."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator

from common import OURS, Command, logos, race, table
from imageio_ffmpeg import get_ffmpeg_exe

RUNS = [
    "--size 1920x1080",
    "--size 3840x2160",
    "--preset slide",
    "--size 1920x1080 --style explain",
    "--size 1920x1080 --style swarm",
]
# Runs the command with its pipe going to a file, and prints what FFmpeg would have been told.
RECORD = """
import subprocess, sys
from mcmc_anim.cli.command import main
start = subprocess.Popen
def record(command, **streams):
    if "-i" not in command:
        return start(command, **streams)
    print(*command[1:-1], sep="\\n")
    return start(["sh", "-c", 'cat > "$0"; echo > "$1"', sys.argv[1], command[-1][5:]], **streams)
subprocess.Popen = record
main(sys.argv[2:])
"""


def main() -> None:
    pictures, rows = logos(__doc__, 5), []
    with tempfile.TemporaryDirectory() as scratch:
        frames, film = f"{scratch}/frames.yuv", f"{scratch}/film.mp4"

        def rounds(run: str) -> Iterator[dict[str, Command]]:
            for logo in pictures:
                ours = [*OURS, logo, *run.split(), "-o", film, "--overwrite"]
                recording = [sys.executable, "-c", RECORD, frames, *ours[3:]]
                told = subprocess.run(recording, capture_output=True, text=True).stdout.splitlines()
                told[told.index("-i") + 1] = frames
                yield {"ours": ours, "alone": [get_ffmpeg_exe(), *told, film]}

        for run in RUNS:
            ours, alone = race(rounds(run)).values()
            rows.append([f"`{run}`", ours.seconds, alone.seconds, ours.seconds / alone.seconds])
    table(["Run", "Seconds", "FFmpeg alone", "Ratio"], rows)


if __name__ == "__main__":
    main()
