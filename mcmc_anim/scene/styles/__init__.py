"""One file or package for each style, named as in `options.tables.STYLES`."""
