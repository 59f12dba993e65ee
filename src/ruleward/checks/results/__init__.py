"""Test results: which test each one belongs to, and what that means for its rules."""
