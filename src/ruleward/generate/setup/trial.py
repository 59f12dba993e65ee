"""Runs the pipeline as it would run with a config that is not written yet."""

import os
import tempfile
from collections.abc import Callable
from typing import TypeVar

from ruleward.catalog.view import Change
from ruleward.pipeline.preconditions import raise_problems
from ruleward.pipeline.request import Request, Target
from ruleward.pipeline.views import with_views
from ruleward.repo.blobs import ON_DISK
from ruleward.repo.config import CONFIG_NAME

T = TypeVar("T")


def with_config(target: Target, config: str | None, work: Callable[[Target, Change], T]) -> T:
    """`config` is the text of the ruleward.yaml in the target's folder; None leaves what is there."""
    with tempfile.TemporaryDirectory() as folder:
        if config is not None:
            draft = os.path.join(folder, CONFIG_NAME)
            with open(draft, "w", encoding="utf-8", errors="surrogateescape") as file:
                file.write(config)
            target = target._replace(delta=target.delta | {target.folder + CONFIG_NAME: ON_DISK + draft})

        def checked(change: Change) -> T:
            raise_problems(change.head, target)
            return work(target, change)

        return with_views(Request(), target, checked)
