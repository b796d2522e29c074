"""Scene files, scans, pictures and parameter files."""
