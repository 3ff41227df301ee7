"""The page where samples are labeled."""
