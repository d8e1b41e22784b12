"""Files to look at: pictures, posters, GIFs and booklets."""
