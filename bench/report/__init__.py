"""The benchmark report: what the runner measured, set beside the routed and the quoted figures."""
