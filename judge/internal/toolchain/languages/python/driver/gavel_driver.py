"""Starts the driver, whose modules can then come compiled."""

from gavel_calls import main

main()
