import './waiter.mjs';
note('parent');
