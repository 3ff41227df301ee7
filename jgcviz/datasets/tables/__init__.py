"""Tables: text files, spreadsheets, Parquet and JSON Lines."""
