import './leaf.mjs';
note('twig');
