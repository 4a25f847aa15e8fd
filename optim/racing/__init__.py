"""What a race needs beyond the rules: SciPy's solvers, logged runs, and a window that suits them."""
