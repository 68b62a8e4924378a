"""Self-contained HTML reports, with no scripts and nothing loaded from elsewhere."""
