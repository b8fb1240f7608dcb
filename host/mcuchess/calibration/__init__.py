"""The wizard that takes a new machine from wrong to right. Its steps know no terminal."""
