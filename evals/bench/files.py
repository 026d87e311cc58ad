"""How fast a large file is read and sorted, and in how much memory. Nothing is judged or stored."""

import resource
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

from zhongshu.connectors.files.entries import Options
from zhongshu.connectors.files.importing import Import


def main(rows: int) -> None:
    now = datetime.now(UTC)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "chat.csv")
        with path.open("w") as table:
            table.write("at,sender,text\n")
            table.writelines(f"{now - timedelta(minutes=n)},Sam,{'word ' * 200}\n" for n in range(rows))
        start = time.process_time()
        count = sum(1 for _ in Import(Options(now, UTC), print).facts(path))
        seconds, size = time.process_time() - start, path.stat().st_size >> 20
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    print(f"{count:,} rows in reverse order, {size} MB: {seconds:.1f} s of CPU, {peak} MB at the peak")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
