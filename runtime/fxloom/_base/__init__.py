"""What every layer uses: errors, limits, JSON, paths and other small values."""
