"""Runs the pipeline. With the model, this is the Python API."""
