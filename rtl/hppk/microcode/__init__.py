"""The hppk core's programs. docs/hppk-formats.md defines the schemes and their symbols."""
