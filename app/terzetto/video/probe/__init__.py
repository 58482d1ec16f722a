"""Drawing a test pattern as fast as a back end can, and reporting on it in 5DO's terms."""
