"""Unique boards, challenges, hints and surveys."""
