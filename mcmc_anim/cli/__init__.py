"""Arguments in, messages out. Nothing else prints."""
