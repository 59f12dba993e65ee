"""Joins the facts of many files: ids, merging, priorities and links."""
