"""The shipped datasets, the reader for a user's file, and checks on a table's columns."""
