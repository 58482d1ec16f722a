"""The settings dialog, built from the declarations in terzetto.settings.sections."""
