"""Keeping a study's games on disk."""

from gamekit.study.store.chunks import StoreError
from gamekit.study.store.folder import MANIFEST, Store, opened, versions

__all__ = ["MANIFEST", "Store", "StoreError", "opened", "versions"]
