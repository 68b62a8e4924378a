"""Self-contained HTML reports, with no scripts and nothing loaded from elsewhere."""

from mwpgen.measurement.reports.pages import calibration_report

__all__ = ["calibration_report"]
