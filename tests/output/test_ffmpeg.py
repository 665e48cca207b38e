import sys

import pytest
from helpers import QUICK, decode, drawing

from mcmc_anim import animate


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a quota for pipes")
def test_a_video_is_written_when_the_pipe_quota_is_spent(monkeypatch):
    import fcntl

    real = fcntl.fcntl

    def over_quota(file, command, *arguments):
        if command == fcntl.F_SETPIPE_SZ:
            raise PermissionError(1, "Operation not permitted")
        return real(file, command, *arguments)

    monkeypatch.setattr(fcntl, "fcntl", over_quota)
    frames, _ = decode(animate(drawing(), **QUICK).save("a.mp4").path)
    assert len(frames) >= QUICK["frames"]
