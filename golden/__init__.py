"""The golden model and the known answers, for tests."""
