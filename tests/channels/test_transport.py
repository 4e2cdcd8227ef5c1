"""Certificates and proxies, against servers on loopback."""

import os
import shutil
import ssl
import subprocess

import pytest

from faqbot.channels.client import Client
from faqbot.channels.protocol import SendError
from tests.fakes.service import FakeService


@pytest.fixture(autouse=True)
def plain_network(monkeypatch):
    for name in list(os.environ):
        if name.upper().endswith(("_PROXY", "_CA_BUNDLE")):
            monkeypatch.delenv(name)


def secure_service(folder, name):
    """With a self-signed certificate for `name`, in `folder`/cert.pem."""
    if not shutil.which("openssl"):
        pytest.skip("there is no openssl to make a certificate")
    command = (
        "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=fake "
        f"-addext subjectAltName={name} -keyout key.pem -out cert.pem"
    )
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(folder / "cert.pem", folder / "key.pem")
    return FakeService(tls)


def test_certificates_are_read_once_for_all_connections(tmp_path, monkeypatch):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "cert.pem"))
    with secure_service(tmp_path, "IP:127.0.0.1") as fake:
        client = Client(fake.address, 60, [])
        assert client.call("/", {}) == (200, {})
        (tmp_path / "cert.pem").unlink()
        client._transport.close()
        assert client.call("/", {}) == (200, {})


@pytest.mark.parametrize(("name", "trusted"), [("IP:127.0.0.1", False), ("DNS:other.test", True)])
def test_nothing_is_sent_past_a_wrong_certificate(tmp_path, monkeypatch, name, trusted):
    if trusted:
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "cert.pem"))
    with secure_service(tmp_path, name) as fake, pytest.raises(SendError, match="SSLError"):
        Client(fake.address, 60, []).call("/", {})
    assert not fake.attempts


def test_a_missing_certificate_file_drops_no_reply(tmp_path, monkeypatch):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "gone.pem"))
    with secure_service(tmp_path, "IP:127.0.0.1") as fake, pytest.raises(SendError) as failed:
        Client(fake.address, 60, []).call("/", {})
    assert not failed.value.failure.is_permanent


def test_the_environments_proxy_is_used(monkeypatch):
    with FakeService() as service, FakeService() as proxy:
        monkeypatch.setenv("http_proxy", proxy.address)
        Client(service.address, 60, []).call("/", {"text": "Hello"})
    assert (proxy.texts(""), service.texts("")) == (["Hello"], [])
