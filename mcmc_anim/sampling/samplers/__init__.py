"""One file for each sampler, named as in `options.tables.SAMPLERS`."""
