"""The questions that engines answer: counts, solutions, samples, estimates and surveys."""
