"""Every writer of rows: CSV, JSON Lines, Parquet and workbooks."""
