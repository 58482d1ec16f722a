"""The settings dialog, built from the declarations in storage/settings/sections.py."""
