"""The live page: a server on this machine that shows what the pipeline draws."""
