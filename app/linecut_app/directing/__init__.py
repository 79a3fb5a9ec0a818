"""What `linecut direct` and its window share."""
