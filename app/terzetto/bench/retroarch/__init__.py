"""Our window beside RetroArch's."""
