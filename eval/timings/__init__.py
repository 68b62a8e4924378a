"""Every feature, timed through the command, the Python API and the web API."""
