"""Stops a change from shipping a business rule untested, contradicted or broken."""

__version__ = "0.1.0"
