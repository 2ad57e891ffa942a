"""The live Tunnelz cube."""

from gamekit.widgets.tunnelz.cube import TunnelzCube

__all__ = ["TunnelzCube"]
