"""When things show: the order of the samples, their pace, the ending and the poster."""
