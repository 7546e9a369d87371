import './twig.mjs';
note('branch');
