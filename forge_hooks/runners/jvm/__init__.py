"""What Maven and Gradle share."""
