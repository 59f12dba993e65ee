"""Says what runs when: one small module for each kind of source, naming code that is imported on need."""
