"""The parts of simulations on a grid, from which the group `lib:fluid` is built."""
