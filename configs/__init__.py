"""Ready training configs."""
