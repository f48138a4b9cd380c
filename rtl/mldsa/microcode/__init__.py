"""The programs of the mldsa core, and what turns them into its ROM."""
