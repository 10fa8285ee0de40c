"""Builds report.html. Its scripts, styles and templates are in `page/`."""
