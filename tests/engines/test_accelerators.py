"""The CPU's own provider stands in for an accelerator: it runs the same graphs."""

import time

import numpy as np
import pytest

from benchmarks.contestants import MAKERS_MOONSHINE, model_path
from benchmarks.corpus import normalise
from dictation import DictationError, Transcriber, runtime
from dictation.engines import accelerators
from dictation.engines.accelerators import AcceleratedGraph
from dictation.models.library import Library
from dictation.models.progress import Watcher
from dictation.runtime import Graph, Precision, Provider

SAID = "it was the best of times it was the worst of times"


@pytest.fixture(autouse=True)
def _no_earlier_timing(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))


def stand_in(monkeypatch, provider):
    cuda = accelerators._ACCELERATORS["cuda"]._replace(provider=provider)
    monkeypatch.setitem(accelerators._ACCELERATORS, "cuda", cuda)
    monkeypatch.setattr(accelerators, "installed_providers", lambda: [provider.name])


@pytest.mark.parametrize("name", ["whisper-tiny", "moonshine-tiny"])
@pytest.mark.parametrize("precision", [Precision.HALF, Precision.FLOAT])
def test_an_installed_accelerator_is_used(monkeypatch, two_cities, name, precision):
    stand_in(monkeypatch, Provider("CPUExecutionProvider", precision))
    transcriber = Transcriber(name, language="en", accelerator="cuda")
    assert normalise(transcriber.transcribe(two_cities[:80_000]).text) == SAID
    assert transcriber.accelerator == "cuda"


def test_a_provider_from_a_plugin_is_found_and_runs_on_its_device(monkeypatch, two_cities):
    name, asked = "CPUExecutionProvider", []
    monkeypatch.setattr(runtime, "_PLUGINS", {name: "json", "Missing": "no_such_plugin"})
    devices = runtime.onnxruntime.get_ep_devices()
    monkeypatch.setattr(runtime, "_plugin_devices", lambda each: asked.append(each) or devices)
    assert "Missing" not in runtime.installed_providers()
    stand_in(monkeypatch, Provider(name, Precision.FLOAT))
    transcriber = Transcriber("whisper-tiny", language="en", accelerator="cuda")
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
    transcriber = Transcriber("whisper-tiny", language="en", accelerator="cuda")
    transcriber._options("whisper-tiny").model._engine._encoder._graph._session = None
    with pytest.warns(RuntimeWarning, match="not CUDA"):
        assert normalise(transcriber.transcribe(two_cities[:80_000]).text) == SAID
    assert transcriber.accelerator == "cpu"


def test_published_moonshine_graphs_say_that_they_stay_on_the_cpu():
    with pytest.warns(RuntimeWarning, match="published graphs"):
        assert Transcriber(model_path(MAKERS_MOONSHINE), accelerator="cuda").accelerator == "cpu"


def test_an_unknown_name_lists_the_known():
    with pytest.raises(DictationError, match="auto, cpu, cuda"):
        Transcriber(accelerator="gpu")


@pytest.mark.parametrize("wrong", [np.nan, np.inf])
def test_an_overflow_in_16_bits_costs_no_sentence(monkeypatch, two_cities, wrong):
    stand_in(monkeypatch, Provider("CPUExecutionProvider", Precision.HALF))
    transcriber, run = Transcriber("whisper-tiny", language="en", accelerator="cuda"), Graph.run

    def overflowing(graph, *arguments):
        results = run(graph, *arguments)
        if isinstance(graph, AcceleratedGraph):
            results[-1].flat[-1] = wrong
        return results

    monkeypatch.setattr(Graph, "run", overflowing)
    with pytest.warns(RuntimeWarning, match="not CUDA. Its results were not numbers"):
        assert normalise(transcriber.transcribe(two_cities[:80_000]).text) == SAID
    assert transcriber.accelerator == "cpu"


@pytest.mark.parametrize(("slow", "kept"), [(AcceleratedGraph, "cpu"), (Graph, "cuda")])
def test_auto_keeps_the_quicker_and_times_them_once(monkeypatch, slow, kept):
    """One of the two takes an hour for each length that it has not seen, as when cuDNN plans."""
    stand_in(monkeypatch, Provider("CPUExecutionProvider", Precision.FLOAT))
    run, clock, runs = Graph.run, time.perf_counter, []

    def planning(graph, feed, *arguments):
        if type(graph) is slow and "mel" in feed:
            runs.append(feed["mel"].shape)
        return run(graph, feed, *arguments)

    monkeypatch.setattr(Graph, "run", planning)
    hours = (lambda: len(set(runs))) if slow is AcceleratedGraph else (lambda: len(runs))
    monkeypatch.setattr(time, "perf_counter", lambda: clock() + 3600 * hours())
    assert Library().load("whisper-tiny", Watcher()).accelerator == kept
    runs.clear()
    assert (Library().load("whisper-tiny", Watcher()).accelerator, runs) == (kept, [])
