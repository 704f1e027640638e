"""What the languages that tree-sitter reads have in common, under the names of their parts."""
