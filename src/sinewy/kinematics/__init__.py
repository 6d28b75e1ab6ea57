"""Angles, filters, resampling and skeleton mapping."""
