"""The estate as plain Parquet in a folder or a bucket: publishing it, and querying it there."""
