note('leaf');
