"""Questions with their answers, charts and tables, for the dashboard and the report alike."""
