import argparse

from benchmarks.contestants import machine
from benchmarks.speed import __doc__ as description
from benchmarks.speed import delivery, features, files, footprint, live, release

PARTS = {
    "wait": live.measure_waits,
    "release": release.measure_release,
    "microphone": release.measure_microphone,
    "unbroken": live.measure_unbroken_speech,
    "files": files.measure_throughput,
    "scaling": files.measure_scaling,
    "footprint": footprint.measure_window,
    "delivery": delivery.measure_delivery,
    "features": features.measure_features,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--sentences", type=int, default=28, help="how many to play")
    parser.add_argument(
        "--models", nargs="+", default=["parakeet-v3", "whisper-base", "moonshine-tiny"]
    )
    arguments = parser.parse_args()
    print(machine(), flush=True)
    for part in arguments.parts:
        PARTS[part](arguments)


main()
