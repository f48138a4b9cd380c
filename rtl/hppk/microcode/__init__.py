"""The hppk core's programs. docs/schemes/hppk/formats.md defines the schemes and their symbols."""
