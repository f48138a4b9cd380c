"""The wire protocol and the parameter sets, each defined once for RTL, C and Python."""
