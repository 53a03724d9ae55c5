"""What any program needs: errors, limits, notes, threads and output."""
