"""What every other folder needs: errors, limits, monitors, settings and files."""
