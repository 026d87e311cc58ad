"""A real PostgreSQL of our own, on a socket in a private folder."""

import os
import shutil
import subprocess
import tempfile
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

SETTING = "ZHONGSHU_TEST_POSTGRES_BIN"
MISSING = f"PostgreSQL's initdb is not on PATH, where pg_config points, or in the folder ${SETTING}"


def binaries():
    folders = [os.environ.get(SETTING), os.environ.get("PATH")]
    if config := shutil.which("pg_config"):
        folders.append(subprocess.run([config, "--bindir"], capture_output=True, text=True).stdout.strip())
    found = next(filter(None, (shutil.which("initdb", path=folder) for folder in folders if folder)), None)
    return found and Path(found).resolve().parent


class Server:
    def __init__(self, folder_of_binaries, *, durable=False):
        self._bin, self._names, self._made = folder_of_binaries, count(1), []
        self._user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        self._options = f"-c listen_addresses= -c fsync={durable} -c max_connections=200"
        self.folder = Path(tempfile.mkdtemp(prefix="zs-pg-"))

    def __enter__(self):
        if self._user:
            shutil.chown(self.folder, self._user)
        self._run("initdb", "--no-sync", "--auth=trust", "--username=zs", "--encoding=UTF8", "--locale=C")
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self.folder)

    def start(self):
        self._run("pg_ctl", "start", "--log=log", "-o", f"{self._options} -k {self.folder}")

    def crash(self):
        """No checkpoint is written, so the next start recovers from the log."""
        self._run("pg_ctl", "stop", "--mode=immediate")

    def url(self, name, password=""):
        return f"postgresql://zs{password and ':' + password}@/{name}?host={self.folder}&port=5432"

    def new_database(self, options=""):
        self._made.append(name := f"db{next(self._names)}")
        self._execute(f"CREATE DATABASE {name} {options}")
        return self.url(name)

    def name_in(self, url):
        return urlsplit(url).path.removeprefix("/")

    def drop(self, name):
        self._made.remove(name)
        self._execute(f"DROP DATABASE {name} WITH (FORCE)")

    def drop_databases(self):
        for name in list(self._made):
            self.drop(name)

    def _execute(self, statement):
        import psycopg

        with psycopg.connect(self.url("postgres"), autocommit=True) as conn:
            conn.execute(statement)

    def _run(self, program, *args):
        command = [self._bin / program, "-D", self.folder / "data", *args]
        done = subprocess.run(
            command, user=self._user, cwd=self.folder, env={}, capture_output=True, text=True
        )
        if done.returncode:
            raise RuntimeError(f"{program} failed: {done.stderr}")
