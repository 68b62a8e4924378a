"""The one reader of CSV, TSV and Excel tables as people save them, and the one writer of spreadsheet-safe CSV."""

from mwpgen.tables.reading import parse_table, read_table
from mwpgen.tables.table import Table, fold
from mwpgen.tables.writing import csv_bytes, write_csv

__all__ = ["Table", "csv_bytes", "fold", "parse_table", "read_table", "write_csv"]
