import './parent.mjs';
note('latecomer');
