import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import huggingface_hub
import numpy as np
import onnx
import pytest
from safetensors.numpy import save_file

from zhongshu.perception.encoder import MiniLM, build, minilm, source
from zhongshu.perception.encoder.network import GRAPHS, Network
from zhongshu.state.errors import EncoderError


def test_vectors_have_unit_length_and_cross_languages():
    vectors = MiniLM().embed(["send the report", "把报告发过来", "I like cats"])
    assert vectors.shape == (3, 384) and vectors.dtype == np.float32
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert vectors[0] @ vectors[1] > 0.8
    assert vectors[0] @ vectors[2] < 0.3


def test_a_vector_does_not_depend_on_its_batch():
    alone = MiniLM().embed(["周五给你"])[0]
    assert np.array_equal(MiniLM().embed(["a much longer text " * 9, "周五给你"])[1], alone)


@pytest.mark.parametrize("text", ["", " \n", "\x00", "\ud83d broken", "🎉" * 500, "长" * 20_000], ids=len)
def test_any_text_has_a_vector(text):
    assert np.isfinite(MiniLM().embed([text])).all()


def test_no_texts_need_no_model():
    assert MiniLM("/no/such/folder").embed([]).shape == (0, 384)


def test_threads_get_the_same_vectors():
    texts = [f"ticket {n} is late" for n in range(12)]
    encoder = MiniLM()
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda text: encoder.embed([text])[0], texts))
    assert np.array_equal(found, MiniLM().embed(texts))


def test_the_cache_is_bounded_and_can_be_cleared(monkeypatch):
    monkeypatch.setattr(minilm, "CACHED_TEXTS", 2)
    encoder = MiniLM()
    first, second = encoder.encode("one"), encoder.encode("two")
    assert encoder.encode("one") is first
    encoder.encode("three")
    assert encoder.encode("one") is first
    assert encoder.encode("two") is not second
    encoder.clear()
    assert encoder.encode("one") is not first


def test_the_mirror_in_dotenv_is_asked_for_the_pinned_revision(tmp_path, monkeypatch):
    asked = []

    class Mirror(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Mirror) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        (tmp_path / ".env").write_text(f"HF_ENDPOINT=http://127.0.0.1:{server.server_port}/")
        monkeypatch.chdir(tmp_path)
        monkeypatch.delenv("HF_ENDPOINT", raising=False)
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
        with pytest.raises(EncoderError, match="could not be downloaded"):
            source.locate(None)
        server.shutdown()
    assert asked[0] == f"/{source.REPOSITORY}/resolve/{source.REVISION}/{source.VOCABULARY}"


def test_a_missing_folder_says_how_to_supply_the_model(tmp_path):
    encoder = MiniLM(str(tmp_path / "absent"))
    with pytest.raises(EncoderError, match=r"ZHONGSHU_ENCODER.*HF_ENDPOINT"):
        encoder.embed(["hello"])


def test_another_model_or_a_broken_file_is_refused(tmp_path):
    (tmp_path / source.VOCABULARY).touch()
    save_file({"encoder.layer.11.output.dense.weight": np.zeros(3, np.float32)}, tmp_path / source.WEIGHTS)
    with pytest.raises(EncoderError, match="another model"):
        source.locate(str(tmp_path))
    (tmp_path / source.WEIGHTS).write_text("half a download")
    with pytest.raises(EncoderError, match="cannot be read"):
        source.locate(str(tmp_path))


def test_a_failed_download_is_explained_on_stderr_only(monkeypatch, capsys):
    def refuse(*_, **__):
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_, **__: None)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)
    with pytest.raises(EncoderError, match="could not be downloaded"):
        source.locate(None)
    assert capsys.readouterr().out == ""


def test_two_builds_at_once_leave_one_folder_that_needs_no_source(tmp_path, monkeypatch):
    with ThreadPoolExecutor(2) as pool:
        folders = set(pool.map(lambda _: build.built(None, cache=tmp_path), range(2)))
    assert folders == {path for path in tmp_path.iterdir() if path.is_dir()}
    for name in GRAPHS:
        onnx.checker.check_model(next(iter(folders)) / name)
    monkeypatch.delattr(build, "locate")
    folder = build.built(None, cache=tmp_path)
    assert np.array_equal(Network(folder).encode("hello").vector, MiniLM().embed(["hello"])[0])


def test_a_damaged_build_says_what_to_delete(tmp_path: Path):
    (tmp_path / GRAPHS[0]).write_text("not a graph")
    with pytest.raises(EncoderError, match="Delete that folder"):
        Network(tmp_path)
