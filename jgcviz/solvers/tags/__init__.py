"""The model of a project of tags: one kernel for all tags, and one pooled calibration."""
