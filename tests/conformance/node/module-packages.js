const shop = require('module').createRequire(`${__dirname}/assets/shop/`);
console.log(shop('till').format, shop('till/parts/till') === shop('till'));
console.log({ ...shop('./modern') });
console.log(Object.keys(shop('./modern/price.js')));
for (const name of ['till/lib/till.js', 'no-such-package']) {
  try {
    shop(name);
  } catch (error) {
    console.log(error.code);
  }
}
