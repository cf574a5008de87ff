"""Named corpora. Downloads come from a server of our own on loopback."""

import hashlib
import shutil
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from sklearn.datasets import load_digits

from sentikit.data.loading import load
from sentikit.data.sources import catalogue
from sentikit.errors import InputError

REVIEWS = {"neg/cv000_1.txt": "dull", "pos/cv100_2.txt": "fine"}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(self.server.length))
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(write, tmp_path, monkeypatch):
    """Serve a small archive, as the only entry of the catalogue."""
    write(REVIEWS, "txt_sentoken")
    archive = Path(shutil.make_archive(tmp_path / "given", "gztar", tmp_path, "txt_sentoken"))
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.body = archive.read_bytes()
        server.status, server.length, server.requests = 200, len(server.body), 0
        entry = replace(
            next(corpus for corpus in catalogue.entries() if corpus.name == "movie-reviews"),
            url=f"http://127.0.0.1:{server.server_port}/polarity.tar.gz",
            fingerprints=[hashlib.sha256(b"neg 4 dull\npos 4 fine").hexdigest()[:16]],
            sha256=hashlib.sha256(server.body).hexdigest(),
        )
        monkeypatch.setattr(catalogue, "entries", lambda: [entry])
        monkeypatch.setattr(catalogue, "_nltk_folders", lambda: [tmp_path / "nltk"])
        monkeypatch.setenv("SENTIKIT_DATA", str(tmp_path / "cache"))
        monkeypatch.setattr("time.sleep", lambda _: None)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_corpus_is_downloaded_once_and_cited(server):
    assert catalogue.entries()[0].path is None

    first, second = load("movie-reviews"), load("movie-reviews")

    assert first.ids == second.ids == list(REVIEWS)
    assert (server.requests, first.name, first._published_folds) == (1, "movie-reviews", [0, 1])
    assert "Pang" in first.citation


@pytest.mark.parametrize("fault", ["cut off", "altered", "gone"])
def test_a_failed_download_leaves_nothing_and_says_what_to_put_where(server, tmp_path, fault):
    server.body = {"cut off": server.body[:50], "altered": server.body[::-1]}.get(fault, b"")
    server.status = 404 if fault == "gone" else 200

    with pytest.raises(InputError, match=r"save it as .*cache.review_polarity\.tar\.gz"):
        catalogue.fetch("movie-reviews")
    assert list((tmp_path / "cache").iterdir()) == []


@pytest.mark.parametrize("place", ["cache/txt_sentoken", "nltk/corpora/movie_reviews"])
def test_a_copy_on_this_machine_needs_no_network(server, write, place):
    write(REVIEWS, place)

    assert (load("movie-reviews").ids, server.requests) == (list(REVIEWS), 0)


def test_a_copy_of_a_corpus_is_named_and_cited_by_its_contents(server, tmp_path, write):
    renamed = write({"neg/a.txt": "dull", "pos/b.txt": "fine"}, "renamed")
    swapped = write({"neg/cv000_1.txt": "fine", "pos/cv100_2.txt": "dull"}, "swapped")

    for copy in map(load, (tmp_path / "given.tar.gz", tmp_path / "txt_sentoken", renamed)):
        assert (copy.name, "Pang" in copy.citation) == ("movie-reviews", True)
    assert (load(swapped).name, load(swapped).citation) == (str(swapped), "")


def test_the_sample_says_that_a_model_wrote_it():
    data = load("sample")

    assert list(data.classes) == ["neg", "pos"]
    assert "model-written and model-labelled" in data.citation


def test_iris_and_digits_come_by_name():
    iris, digits = load("iris"), load("digits")

    assert iris.classes == {"setosa": 50, "versicolor": 50, "virginica": 50}
    assert (iris.samples.shape, iris._image_shape, digits._image_shape) == ((150, 4), None, (8, 8))
    assert (digits.samples == load_digits().data).all()


def test_an_existing_path_wins_over_a_name(write, tmp_path, monkeypatch):
    write(REVIEWS, "iris")
    monkeypatch.chdir(tmp_path)

    assert load("iris").samples == ["dull", "fine"]


def test_a_mistyped_name_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean 'imdb'"):
        catalogue.fetch("imbd")


def test_a_failed_download_is_tried_three_times_and_gives_its_status(server):
    server.status = 503

    with pytest.raises(InputError, match="503"):
        catalogue.fetch("movie-reviews")
    assert server.requests == 3


def test_a_download_succeeds_once_the_server_recovers(server, monkeypatch):
    server.status = 503
    monkeypatch.setattr("time.sleep", lambda _: setattr(server, "status", 200))

    assert (load("movie-reviews").ids, server.requests) == (list(REVIEWS), 2)
