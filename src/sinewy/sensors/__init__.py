"""Flex-sensor readings in, a joint angle out."""
