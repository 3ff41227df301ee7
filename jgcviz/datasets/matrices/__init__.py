"""Named arrays: NumPy, MATLAB and single-cell files."""
