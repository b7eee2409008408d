"""Other processes and machines, which take parcels of work."""
