"""What pytest, unittest and Django's runner share."""
