"""The CPU's own provider stands in for an accelerator: it runs the same graphs."""

import pytest

from benchmarks.contestants import MAKERS_MOONSHINE, model_path
from benchmarks.corpus import normalise
from dictation import DictationError, Transcriber, runtime
from dictation.engines import accelerators
from dictation.runtime import Precision, Provider

SAID = "it was the best of times it was the worst of times"


def stand_in(monkeypatch, provider):
    cuda = accelerators._ACCELERATORS["cuda"]._replace(provider=provider)
    monkeypatch.setitem(accelerators._ACCELERATORS, "cuda", cuda)
    monkeypatch.setattr(accelerators, "installed_providers", lambda: [provider.name])


@pytest.mark.parametrize("name", ["whisper-tiny", "moonshine-tiny"])
@pytest.mark.parametrize("precision", [Precision.HALF, Precision.FLOAT])
def test_an_installed_accelerator_is_used(monkeypatch, two_cities, name, precision):
    stand_in(monkeypatch, Provider("CPUExecutionProvider", precision))
    transcriber = Transcriber(name, language="en")
    assert normalise(transcriber.transcribe(two_cities[:80_000]).text) == SAID
    assert transcriber.accelerator == "cuda"


def test_a_provider_from_a_plugin_is_found_and_runs_on_its_device(monkeypatch, two_cities):
    name, asked = "CPUExecutionProvider", []
    monkeypatch.setattr(runtime, "_PLUGINS", {name: "json", "Missing": "no_such_plugin"})
    devices = runtime.onnxruntime.get_ep_devices()
    monkeypatch.setattr(runtime, "_plugin_devices", lambda each: asked.append(each) or devices)
    assert "Missing" not in runtime.installed_providers()
    stand_in(monkeypatch, Provider(name, Precision.FLOAT))
    transcriber = Transcriber("whisper-tiny", language="en")
    assert normalise(transcriber.transcribe(two_cities[:80_000]).text) == SAID
    assert (transcriber.accelerator, asked) == ("cuda", [name])


def test_a_missing_one_gives_way_to_the_cpu_with_a_notice(two_cities):
    with pytest.warns(
        RuntimeWarning, match="not DirectML. It is not installed.*onnxruntime-windowsml"
    ):
        transcriber = Transcriber("whisper-tiny", accelerator="directml")
    assert transcriber.accelerator == "cpu"
    assert normalise(transcriber.transcribe(two_cities[:80_000]).text) == SAID


def test_one_that_cannot_start_is_not_said_to_be_in_use(monkeypatch):
    stand_in(monkeypatch, Provider("NoSuchExecutionProvider", Precision.HALF))
    with pytest.warns() as notices:
        assert Transcriber("whisper-tiny").accelerator == "cpu"
    assert any("not CUDA. It could not start" in str(each.message) for each in notices)


def test_one_that_fails_in_use_costs_no_sentence(monkeypatch, two_cities):
    stand_in(monkeypatch, Provider("CPUExecutionProvider", Precision.HALF))
    transcriber = Transcriber("whisper-tiny", language="en")
    transcriber._options.model._engine._encoder._graph._session = None
    with pytest.warns(RuntimeWarning, match="not CUDA"):
        assert normalise(transcriber.transcribe(two_cities[:80_000]).text) == SAID
    assert transcriber.accelerator == "cpu"


def test_published_moonshine_graphs_say_that_they_stay_on_the_cpu():
    with pytest.warns(RuntimeWarning, match="published graphs"):
        assert Transcriber(model_path(MAKERS_MOONSHINE), accelerator="cuda").accelerator == "cpu"


def test_an_unknown_name_lists_the_known():
    with pytest.raises(DictationError, match="auto, cpu, cuda"):
        Transcriber(accelerator="gpu")
