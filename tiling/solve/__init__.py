"""From a puzzle to an exact cover, and the engines that search it."""
