"""What a task leaves for later ones: its retro, its follow-ups and its reviews."""
