"""The models inside an installer."""

import shutil
from pathlib import Path

from dictation.models.catalogue import catalogue, find_entry
from dictation.models.library import Library, listed_family
from dictation.models.progress import Watcher
from installers.licences import Component, of_model

BUNDLABLE = [name for name, entry in catalogue().items() if not entry.is_restricted]


def add_model(name: str, folder: Path) -> Component:
    """Converted already, and without the weights that it was converted from."""
    source, graphs = Library().graphs_of(name, Watcher())
    entry, family = find_entry(name), listed_family(source)
    shutil.copytree(graphs, folder / name / graphs.name)
    for file in entry.files:
        if not family.is_only_for_building(file.path):
            (folder / name / file.path).parent.mkdir(exist_ok=True)
            shutil.copy(source / file.path, folder / name / file.path)
    return of_model(name, entry.licence, family.name)
