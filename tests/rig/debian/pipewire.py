"""A desktop's PipeWire, with speakers and a microphone that can be unplugged."""

import json
import shutil

# Here it cannot have real-time priority. Without these, a busy machine drops bits of the speech.
_URGENT, _LONG_BLOCK = -15, 2048


class PipeWire:
    def __init__(self, desktop):
        self._desktop = desktop
        self._modules = {}
        desktop.start("pipewire", niceness=_URGENT)
        desktop.wait_for_file(f"{desktop.RUNTIME}/pipewire-0")
        desktop.start("wireplumber")
        desktop.start("pipewire-pulse", niceness=_URGENT)
        desktop.wait_for(lambda: desktop.run("pactl", "info", check=False), "pipewire-pulse")
        desktop.run("pw-metadata", "--name=settings", 0, "clock.force-quantum", _LONG_BLOCK)
        self._load("feed", "module-null-sink", "sink_name=feed")
        self.add_speakers("speakers")
        self.choose_speakers("speakers")
        self.plug_in()
        self._choose("source", "mic")

    def pactl(self, *arguments):
        return self._desktop.run("pactl", *arguments)

    def add_speakers(self, name):
        # A sound card's priority, so that the feed does not become the default when these go.
        priority = "sink_properties=priority.session=1000"
        self._load(name, "module-null-sink", f"sink_name={name}", priority)

    def choose_speakers(self, name):
        self._choose("sink", name)

    def plug_in(self, name="mic", hears="feed"):
        source = (f"master={hears}.monitor", f"source_name={name}")
        description = f"source_properties=device.description={name}"
        self._load(name, "module-remap-source", *source, description)

    def unplug(self, name="mic"):
        """A microphone, or speakers."""
        self.pactl("unload-module", self._modules.pop(name))

    def recorded(self):
        """The name of the source of each stream that Dictation has open."""
        names = {source["index"]: source["name"] for source in self._list("sources")}
        return [
            names.get(stream["source"])
            for stream in self._list("source-outputs")
            if stream["properties"].get("application.name") == "Dictation"
        ]

    def play(self, path, sink="feed"):
        """What goes to the feed comes out of the microphone."""
        shutil.copy(path, self._desktop.path("/tmp"))
        command = ("paplay", f"--device={sink}", f"/tmp/{path.name}")
        return self._desktop.start(*command, niceness=_URGENT)

    def _load(self, name, *module):
        self._modules[name] = self.pactl("load-module", *module).strip()

    def _list(self, kind):
        return json.loads(self.pactl("--format=json", "list", kind))

    def _choose(self, kind, name):
        def is_chosen():
            # It fails until WirePlumber has started.
            self._desktop.run("pactl", f"set-default-{kind}", name, check=False)
            return self.pactl(f"get-default-{kind}").strip() == name

        self._desktop.wait_for(is_chosen, f"{name} as the default")
