"""All that is kept on disk: saves, settings and screenshots."""
